/* Choosing a look's samples from usable, flawless sightings of one matcher. */
#pragma once

#include <stddef.h>

#include "core/look.h"

enum { CANDIDATES_MAX = 100 };

/* Marks the candidates that are not the same person as the largest group, and returns how many. */
size_t samples_find_strangers(const struct sighting *candidates, size_t count, bool *stranger);

/* Whether a camera's frame differs enough from those taken so far to be worth a sample. */
bool samples_is_new_view(const struct sighting *taken, size_t count, const struct sighting *next);

/* Fills the look's matcher, samples and photo baseline with the most varied candidates. */
void samples_keep(const struct sighting *candidates, size_t count, struct look *look);
