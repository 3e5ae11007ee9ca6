/* Makes sightings on every processor, and hands them back in order. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "core/sighting.h"

/* It runs in a child process, so what it changes in `context` is not kept. Its result must depend
 * on `index` alone. */
typedef bool see_function(void *context, size_t index, struct sighting *sighting,
                          struct error *error);

struct parallel;

struct parallel *parallel_start(size_t count, see_function *see, void *context,
                                struct error *error);

/* The sighting of index 0, then of 1, and so on. After a failure, only stop. */
bool parallel_next(struct parallel *parallel, struct sighting *sighting, struct error *error);

/* Safe at any point, and on NULL. */
void parallel_stop(struct parallel *parallel);
