/* Arithmetic on vectors of floats, in plain loops that the compiler vectorises. */
#pragma once

#include <stddef.h>

float vector_dot(const float *left, const float *right, size_t length);
float vector_norm(const float *vector, size_t length);

/* sum += scale * term. The two must not overlap. */
void vector_add(float *sum, float scale, const float *term, size_t length);

void vector_scale(float *vector, float scale, size_t length);

/* Scales to length 1 and returns the old length. A vector that has no direction, because it is
 * zero, overflows or holds a NaN, becomes zero and gives 0. */
float vector_normalise(float *vector, size_t length);
