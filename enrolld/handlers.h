/* What the service does for each kind of request, once access.c has allowed it. After a success
 * `error` may hold a sentence for the client. */
#pragma once

#include "enrolld/job.h"

/* login.c */
enum outcome handle_check(struct job *job, struct error *error);
enum outcome handle_attempt(struct job *job, struct error *error);

/* admin/pause.c */
enum outcome handle_pause(struct job *job, struct error *error);
enum outcome handle_resume(struct job *job, struct error *error);
enum outcome handle_unlock(struct job *job, struct error *error);

/* Each in the file of its name in admin/. */
enum outcome handle_enrol(struct job *job, struct error *error);
enum outcome handle_export(struct job *job, struct error *error);
enum outcome handle_import(struct job *job, struct error *error);
enum outcome handle_rebind(struct job *job, struct error *error);
enum outcome handle_identify(struct job *job, struct error *error);
enum outcome handle_list(struct job *job, struct error *error);
enum outcome handle_remove(struct job *job, struct error *error);
