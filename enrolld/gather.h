/* Gathering the samples of a new look, from the camera or from the request's photos. */
#pragma once

#include "enrolld/job.h"

/* Fills all of the look but its label. Fails unless there are enough good samples of one person. */
bool gather_look(struct job *job, struct look *look);
