#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "core/regression.h"
#include "core/vector.h"
#include "tests/support/testing.h"

static float *random_values(struct random *random, size_t count, float mean)
{
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = mean + random_normal(random);
    return values;
}

/* The minimum is where the gradient vanishes: X'(y - Xc) = ridge c. */
static void the_fit_is_the_minimum_for_any_shape(void **state)
{
    (void)state;
    struct random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        size_t count = 1 + (size_t)random_below(&random, trial ? 30 : 300);
        size_t length = 1 + (size_t)random_below(&random, 400);
        float ridge = trial % 2 ? random_uniform(&random, 0.1F, 5) : 0;
        float *samples = random_values(&random, count * length, 0);
        float *rest = random_values(&random, length, 0);
        struct regression *regression = regression_new(samples, count, length, ridge);
        struct fit fit = regression_fit(regression, rest);
        for (size_t i = 0; i < count; i++)
            vector_add(rest, -fit.coefficients[i], samples + i * length, length);
        assert_float_equal(vector_norm(rest, length), fit.residual, 1e-3);
        for (size_t i = 0; i < count; i++)
            assert_float_equal(vector_dot(samples + i * length, rest, length),
                               (ridge * fit.coefficients[i]), 2e-3);
        regression_free(regression);
        free(samples);
        free(rest);
    }
}

static void samples_that_look_alike_are_still_told_apart(void **state)
{
    (void)state;
    enum { COUNT = 8, LENGTH = 1600 };
    struct random random = {2};
    float *samples = random_values(&random, (size_t)COUNT * LENGTH, 200);
    struct regression *regression = regression_new(samples, COUNT, LENGTH, 0);
    struct fit fit = regression_fit(regression, samples + 3 * LENGTH);
    for (int i = 0; i < COUNT; i++)
        assert_float_equal(fit.coefficients[i], (i == 3), 1e-5);
    assert_float_equal(fit.values[7], samples[3 * LENGTH + 7], 1e-3);
    regression_free(regression);
    free(samples);
}

static void repeated_and_blank_samples_do_no_harm(void **state)
{
    (void)state;
    const float samples[] = {0, 0, 0, 1, 2, 0, 1, 2, 0}, vector[] = {2, 4, 3};
    struct regression *regression = regression_new(samples, 3, 3, 0);
    struct fit fit = regression_fit(regression, vector);
    assert_true(fit.coefficients[0] == 0 && fit.coefficients[2] == 0);
    assert_true(fabsf(fit.coefficients[1] - 2) < 1e-6F && fabsf(fit.residual - 3) < 1e-6F);
    regression_free(regression);
}

static void a_vector_without_a_direction_becomes_zero(void **state)
{
    (void)state;
    float vectors[][2] = {{0, 0}, {3e38F, 1}, {NAN, 1}, {1e-30F, 0}};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        assert_true(vector_normalise(vectors[i], 2) == 0);
        assert_true(vectors[i][0] == 0 && vectors[i][1] == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_is_the_minimum_for_any_shape),
        cmocka_unit_test(samples_that_look_alike_are_still_told_apart),
        cmocka_unit_test(repeated_and_blank_samples_do_no_harm),
        cmocka_unit_test(a_vector_without_a_direction_becomes_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
