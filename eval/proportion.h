/* How often something happened, and how far that can be trusted. */
#pragma once

#include <stddef.h>

struct proportion {
    size_t hits, trials;
};

struct bounds {
    double low, high;
};

/* 0 without trials. */
double proportion_value(struct proportion proportion);

/* Wilson's 95% interval. It takes the trials for independent, which photos of one person are not,
 * so the true interval is wider. */
struct bounds proportion_bounds(struct proportion proportion);
