#include "core/histogram.h"

#include <math.h>
#include <string.h>

#include "core/vector.h"

enum { LEVELS = 256 };

void histogram_fill(float *histogram, size_t bins, const float *levels, size_t count)
{
    memset(histogram, 0, bins * sizeof *histogram);
    for (size_t i = 0; i < count; i++) {
        float level = levels[i] > 0 ? levels[i] : 0;
        histogram[level < LEVELS - 1 ? (size_t)level * bins / LEVELS : bins - 1]++;
    }
    vector_scale(histogram, 1 / (float)count, bins);
}

float histogram_distance(const float *left, const float *right, size_t bins)
{
    float square = 0;
#pragma omp simd reduction(+ : square)
    for (size_t i = 0; i < bins; i++)
        square += (left[i] - right[i]) * (left[i] - right[i]);
    return sqrtf(square);
}

void histogram_weigh(const float *distances, size_t modules, float softening, float *weights)
{
    float sum = 0;
    for (size_t module = 0; module < modules; module++) {
        weights[module] = 1 / (distances[module] + softening);
        sum += weights[module];
    }
    vector_scale(weights, 1 / sum, modules);
}
