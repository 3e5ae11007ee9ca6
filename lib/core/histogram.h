/* The module weights of WMLRC-TH: a module counts for less the further its grey levels lie from
 * those enrolled, because then something is likely to be covering it. */
#pragma once

#include <stddef.h>

/* The share of `count` levels, from 0 to 255, that falls in each bin. */
void histogram_fill(float *histogram, size_t bins, const float *levels, size_t count);

float histogram_distance(const float *left, const float *right, size_t bins);

/* Sets weights that sum to 1, in proportion to 1 / (distance + softening). The softening must be
 * above 0; it bounds how much one module can count. */
void histogram_weigh(const float *distances, size_t modules, float softening, float *weights);
