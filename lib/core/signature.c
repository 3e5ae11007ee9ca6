#include "core/signature.h"

#include <math.h>

#include "core/match.h"
#include "core/vector.h"

/* A unit vector's values are about 0.04, so this keeps some six bits of each. */
enum { SCALE = 512 };

/* The cosine between two looks' mean faces. Those that match each other are above 0.45. */
static const float near = 0.33F;

struct signature signature_of(const struct look *look)
{
    struct signature signature = {0};
    if (look->matcher != MATCHER_NETWORK)
        return signature;
    struct sighting mean = {.matcher = look->matcher, .sight = SIGHT_USABLE};
    for (uint32_t i = 0; i < look->sample_count; i++)
        vector_add(mean.values, 1 / (float)look->sample_count, look->samples[i], SIGHTING_VALUES);
    struct probe probe;
    probe_from_sighting(&probe, &mean);
    vector_normalise(probe.values, NETWORK_MODULE_SIZE);
    for (int i = 0; i < NETWORK_MODULE_SIZE; i++)
        signature.values[i] =
            (int8_t)fmaxf(INT8_MIN, fminf(INT8_MAX, roundf(SCALE * probe.values[i])));
    return signature;
}

bool signatures_are_near(const struct signature *left, const struct signature *right)
{
    int32_t product = 0;
#pragma omp simd reduction(+ : product)
    for (int i = 0; i < NETWORK_MODULE_SIZE; i++)
        product += left->values[i] * right->values[i];
    return (float)product > near * SCALE * SCALE;
}
