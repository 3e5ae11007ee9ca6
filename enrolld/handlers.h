/* What the service does for each kind of request, once access.c has allowed it. Each leaves its
 * outcome in the job's answer. */
#pragma once

#include "enrolld/job.h"

/* attempt.c */
void handle_check(struct job *job);
void handle_attempt(struct job *job);

/* enrolment.c */
void handle_enrol(struct job *job);

/* identify.c */
void handle_identify(struct job *job);

/* upkeep.c */
void handle_list(struct job *job);
void handle_remove(struct job *job);
void handle_unlock(struct job *job);
void handle_pause(struct job *job);
