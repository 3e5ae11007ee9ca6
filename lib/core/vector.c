#include "core/vector.h"

#include <math.h>
#include <string.h>

float vector_dot(const float *left, const float *right, size_t length)
{
    /* Four sums at once, so that each addition need not wait for the last. */
    size_t part = length / 4;
    float first = 0, second = 0, third = 0, fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
    for (size_t i = 0; i < part; i++) {
        first += left[i] * right[i];
        second += left[part + i] * right[part + i];
        third += left[2 * part + i] * right[2 * part + i];
        fourth += left[3 * part + i] * right[3 * part + i];
    }
    for (size_t i = 4 * part; i < length; i++)
        first += left[i] * right[i];
    return first + second + third + fourth;
}

float vector_norm(const float *vector, size_t length)
{
    return sqrtf(vector_dot(vector, vector, length));
}

void vector_add(float *sum, float scale, const float *term, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        sum[i] += scale * term[i];
}

void vector_scale(float *vector, float scale, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        vector[i] *= scale;
}

float vector_normalise(float *vector, size_t length)
{
    float square = vector_dot(vector, vector, length);
    if (!isnormal(square)) {
        memset(vector, 0, length * sizeof *vector);
        return 0;
    }
    float norm = sqrtf(square);
    vector_scale(vector, 1 / norm, length);
    return norm;
}
