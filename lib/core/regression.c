#include "core/regression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/vector.h"

/* Less than this share of a sample's square, once the earlier samples are taken out, is rounding.
 */
static const double NEGLIGIBLE_SHARE = 1e-9;

struct regression {
    size_t count, length;
    float *samples;
    double *factor; /* Cholesky's, of X'X + ridge; a useless sample has a zero on the diagonal */
    double *solution;
    float *coefficients, *values;
};

/* In double, because the normal equations square the condition of samples that look alike. */
static double precise_dot(const float *left, const float *right, size_t length)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (size_t i = 0; i < length; i++)
        sum += (double)left[i] * right[i];
    return sum;
}

static double divide_by_pivot(const struct regression *regression, double value, size_t row)
{
    double pivot = regression->factor[row * regression->count + row];
    return pivot > 0 ? value / pivot : 0;
}

/* Solves L z = X'y over the first `rows` samples, and returns |z|^2. */
static double solve_forwards(const struct regression *regression, const float *vector, size_t rows,
                             double *solution)
{
    double square = 0;
    for (size_t row = 0; row < rows; row++) {
        const double *factor = regression->factor + row * regression->count;
        double rest =
            precise_dot(regression->samples + row * regression->length, vector, regression->length);
        for (size_t i = 0; i < row; i++)
            rest -= factor[i] * solution[i];
        solution[row] = divide_by_pivot(regression, rest, row);
        square += solution[row] * solution[row];
    }
    return square;
}

static void solve_backwards(const struct regression *regression, double *solution)
{
    for (size_t row = regression->count; row-- > 0;) {
        const double *factor = regression->factor + row * regression->count;
        solution[row] = divide_by_pivot(regression, solution[row], row);
        for (size_t i = 0; i < row; i++)
            solution[i] -= factor[i] * solution[row];
    }
}

struct regression *regression_new(const float *samples, size_t count, size_t length, float ridge)
{
    struct regression *regression = allocate(1, sizeof *regression);
    *regression = (struct regression){
        .count = count,
        .length = length,
        .samples = allocate(count * length, sizeof(float)),
        .factor = allocate(count * count, sizeof(double)),
        .solution = allocate(count, sizeof(double)),
        .coefficients = allocate(count, sizeof(float)),
        .values = allocate(length, sizeof(float)),
    };
    memcpy(regression->samples, samples, count * length * sizeof(float));
    for (size_t row = 0; row < count; row++) {
        const float *sample = samples + row * length;
        double *factor = regression->factor + row * count;
        double square = precise_dot(sample, sample, length) + ridge;
        double rest = square - solve_forwards(regression, sample, row, factor);
        factor[row] = rest > NEGLIGIBLE_SHARE * square ? sqrt(rest) : 0;
    }
    return regression;
}

void regression_free(struct regression *regression)
{
    if (!regression)
        return;
    free(regression->samples);
    free(regression->factor);
    free(regression->solution);
    free(regression->coefficients);
    free(regression->values);
    free(regression);
}

struct fit regression_fit(struct regression *regression, const float *vector)
{
    size_t length = regression->length;
    float *values = regression->values;
    solve_forwards(regression, vector, regression->count, regression->solution);
    solve_backwards(regression, regression->solution);

    memset(values, 0, length * sizeof *values);
    for (size_t i = 0; i < regression->count; i++) {
        regression->coefficients[i] = (float)regression->solution[i];
        vector_add(values, regression->coefficients[i], regression->samples + i * length, length);
    }
    float square = 0;
#pragma omp simd reduction(+ : square)
    for (size_t i = 0; i < length; i++)
        square += (vector[i] - values[i]) * (vector[i] - values[i]);
    return (struct fit){regression->coefficients, values, sqrtf(square)};
}

float regression_agreement(struct regression *regression, const float *vector)
{
    struct fit fit = regression_fit(regression, vector);
    float sum = 0, length = vector_norm(fit.values, regression->length);
    for (size_t i = 0; i < regression->count; i++)
        sum += fit.coefficients[i];
    return length > 0 ? copysignf(vector_dot(fit.values, vector, regression->length) / length, sum)
                      : 0;
}
