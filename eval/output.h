/* The guard on the files that the `eval` commands write. */
#pragma once

#include "common/base/error.h"

/* Fails if writing `path`, which may be NULL, would destroy that list. */
bool output_spares(const char *path, const char *list, struct error *error);
