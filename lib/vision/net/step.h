/* Running one layer. */
#pragma once

#include "vision/net/weights.h"

struct map {
    int height, width, channels;
    int pitch; /* floats from one cell to the next */
    float *values;
};

/* A layer with all that it reads and writes. The result overlaps neither input. */
struct step {
    struct layer layer;
    struct numbers numbers;
    const uint8_t *rgb;
    struct map input, other, result; /* an absent input has no values */
    int half;                        /* 0 or 1: which half of the result a kernel makes */
};

/* The same kernels are compiled for each set of vector instructions. */
struct kernels {
    bool (*usable)(void);
    void (*run)(const struct step *step);
};

/* The fastest first, then NULL. The last set is usable everywhere. */
extern const struct kernels *const kernel_sets[];

extern const struct kernels kernels_avx512, kernels_avx2, kernels_portable;

/* Makes both halves, which are the same whether one thread makes them or two. */
void step_run(const struct step *step);
