/* The pixel matcher's tables. */
#pragma once

#include "core/match.h"

enum {
    PIXEL_MODULE_PAIRS = PIXEL_MODULES / 2, /* a module and its mirror image share a whitening */
    PIXEL_TRIANGLE = PIXEL_EDGE_VALUES * (PIXEL_EDGE_VALUES + 1) / 2,
};

/* A lower triangular matrix, row by row. It takes away what all faces have in common, and leaves a
 * typical module with a length of 1. */
struct pixel_whitening {
    float scale;
    int16_t triangle[PIXEL_TRIANGLE];
};

struct pixel_tables {
    struct pixel_whitening whitenings[PIXEL_MODULE_PAIRS];
    float thresholds[LEVEL_COUNT][COVER_COUNT];
};

int pixel_module_pair(int module);
