/* The size of each layer's result for one size of image, and its place in an arena. */
#pragma once

#include "vision/net/weights.h"

struct place {
    int height, width;
    size_t start, end; /* in floats */
};

struct plan {
    struct place places[LAYER_LIMIT];
    size_t arena_floats;
};

/* Results share room once nothing more will read them. False if the network cannot take this
 * size. */
bool plan_make(struct plan *plan, const struct weights *weights, int width, int height);
