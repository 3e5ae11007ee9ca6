#include "common/base/numbers.h"

#include <math.h>

static const float number_max = 1e6F;

bool numbers_are_sane(const float *numbers, size_t count)
{
    int wild = 0;
#pragma omp simd reduction(| : wild)
    for (size_t i = 0; i < count; i++)
        wild |= !(fabsf(numbers[i]) <= number_max);
    return !wild;
}
