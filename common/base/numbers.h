/* Floats that come from outside. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether none is NaN, infinite, or so large that sums of products could become so. */
bool numbers_are_sane(const float *numbers, size_t count);
