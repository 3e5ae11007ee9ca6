/* A growing list of strangers' scores. */
#pragma once

#include <stddef.h>

struct scores {
    size_t count, room;
    float *values; /* the owner frees them */
};

void scores_add(struct scores *scores, float value);
void scores_add_all(struct scores *scores, const struct scores *more);

size_t scores_above(const struct scores *scores, float threshold);

/* The score that at most `rate` of them exceed; 0 if there are none. Sorts them, highest first. */
float scores_at_rate(struct scores *scores, double rate);
