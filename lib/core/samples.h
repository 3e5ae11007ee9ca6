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

/* Whether a usable sighting shows the look's own person behind a mask. It is compared with the bare
 * samples alone, and more leniently than at a login: those who need masked samples most are those
 * whom their bare ones fail. Always false for a pixel look, which cannot use masked samples. */
bool samples_is_own_masked(const struct look *look, const struct sighting *sighting);

/* Keeps as the look's masked samples the most varied of the candidates and those that it has. */
void samples_keep_masked(const struct sighting *candidates, size_t count, struct look *look);
