/* From a sighting and a look to a score. No I/O and no BLAS: this runs in the privileged service.
 */
#pragma once

#include <stddef.h>

#include "core/look.h"

enum level { LEVEL_STANDARD, LEVEL_STRICT, LEVEL_COUNT };

/* A usable sighting with the tables applied: made once, scored against any number of looks. */
struct probe {
    enum matcher matcher;
    enum cover cover;
    float values[SIGHTING_VALUES];
};

struct score {
    float value; /* at most 1; it matches when above the threshold */
    uint32_t modules;
    float weights[SIGHTING_MODULES_MAX]; /* 0 to 1: rows from the top, or a 4x4 grid row by row */
};

/* A look made ready for regression. */
struct scorer;

void probe_from_sighting(struct probe *probe, const struct sighting *sighting);

/* The look must outlive the scorer. */
struct scorer *scorer_new(const struct look *look);
void scorer_free(struct scorer *scorer);

/* The probe must be of the look's matcher. Any finite values are safe. */
struct score scorer_score(struct scorer *scorer, const struct probe *probe);

float match_threshold(enum matcher matcher, enum level level, enum cover cover);

/* What to add to a threshold so that this many looks together admit no more strangers than one. */
float match_surcharge(enum matcher matcher, size_t looks);

/* What to add to a threshold for this look: masked strangers score higher against masked samples.
 */
float match_look_surcharge(const struct look *look, enum cover cover);

/* The lowest threshold that the settings may give the network matcher. */
float match_floor(enum cover cover);

/* The most samples that a look of this matcher may keep. */
size_t match_samples_max(enum matcher matcher);
