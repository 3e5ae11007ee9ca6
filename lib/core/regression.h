/* Ridge regression of a vector on a few samples: the c that minimises |y - Xc|^2 + ridge |c|^2.
 * No BLAS, because the privileged service links this. */
#pragma once

#include <stddef.h>

struct regression;

/* The arrays belong to the regression, and are valid until its next fit. */
struct fit {
    const float *coefficients; /* one for each sample */
    const float *values;       /* Xc: the vector as the samples render it */
    float residual;            /* |y - Xc| */
};

/* Copies `count` samples of `length` values, which lie one after another, and factorises them in
 * count^2 * length steps. The ridge may be 0: a sample that adds nothing to those before it then
 * gets the coefficient 0. */
struct regression *regression_new(const float *samples, size_t count, size_t length, float ridge);
void regression_free(struct regression *regression);

/* Takes count * length steps. */
struct fit regression_fit(struct regression *regression, const float *vector);

/* The length of the vector along its fit: for a unit vector, their cosine. The opposite of a sample
 * fits as well as the sample, so it is negative if the coefficients sum below zero. */
float regression_agreement(struct regression *regression, const float *vector);
