/* Comparing a new look with those that are enrolled. */
#pragma once

#include "enrolld/job.h"

/* Refuses a look that matches another account's, unless the request forces it. One that matches
 * none of its own account's gets a warning. */
enum outcome lookalike_check(const struct job *job, const struct look *look, struct error *error);
