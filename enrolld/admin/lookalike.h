/* Looks that match another account's, so that each person could log in as the other. */
#pragma once

#include "enrolld/admin/index.h"
#include "enrolld/job.h"

/* Refuses such a look for the job's account, unless the request forces it. */
enum outcome lookalike_check(const struct job *job, const struct look *look, struct error *error);

/* Settles the `lookalike` of each summary that has not been compared yet. */
void lookalike_find_all(struct index *index);

/* Whether the other's person could log in on the look. */
bool looks_are_alike(const struct look *look, const struct look *other);
