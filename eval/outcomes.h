/* The scores of many comparisons of a frame with a look, counted by cover, and their picture. */
#pragma once

#include <stdio.h>

#include "core/gallery.h"
#include "eval/proportion.h"

enum claimant { CLAIMANT_OWNER, CLAIMANT_STRANGER, CLAIMANT_COUNT };

enum { SCORE_BINS = 100 }; /* from -1 to 1 */

struct cover_outcomes {
    float threshold, highest_threshold; /* they differ if a look has masked samples */
    size_t frames;
    struct proportion accepted[CLAIMANT_COUNT];
    size_t bins[CLAIMANT_COUNT][SCORE_BINS];
};

struct outcomes {
    struct cover_outcomes under[COVER_COUNT];
};

void outcomes_add(struct cover_outcomes *outcomes, enum claimant claimant,
                  const struct comparison *comparison);

/* An SVG with a panel for each cover that has scores: both distributions, and the thresholds. */
void outcomes_draw(const struct outcomes *outcomes, FILE *svg);
