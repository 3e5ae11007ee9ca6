/* Seeded random numbers that are the same on every machine: for tables, occluders and tests.
 * Never for secrets. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state; /* any seed */
};

uint64_t random_next(struct random *random);

/* In [0, count). */
int random_below(struct random *random, int count);

float random_uniform(struct random *random, float low, float high);

/* Mean 0, deviation 1. */
float random_normal(struct random *random);
