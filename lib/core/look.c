#include "core/look.h"

#include <math.h>
#include <string.h>

static const float rounding_share = 1e-3F;

bool look_is_on(const struct look *look, const char *camera)
{
    return *camera && strcmp(look->camera, camera) == 0;
}

bool look_is_from(const struct look *look, const uint8_t extractor[EXTRACTOR_SIZE])
{
    return memcmp(look->extractor, extractor, EXTRACTOR_SIZE) == 0;
}

static bool are_same(const float (*samples)[SIGHTING_VALUES],
                     const float (*others)[SIGHTING_VALUES], uint32_t count)
{
    /* Photos that are enrolled again on another processor differ by rounding. */
    float difference = 0, size = 0;
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < SIGHTING_VALUES; k++) {
            difference += fabsf(samples[i][k] - others[i][k]);
            size += fabsf(samples[i][k]);
        }
    return difference <= rounding_share * size;
}

bool look_has_samples_of(const struct look *look, const struct look *other)
{
    return look_is_from(look, other->extractor) && look->sample_count == other->sample_count &&
           look->masked_count == other->masked_count &&
           are_same(look->samples, other->samples, look->sample_count) &&
           are_same(look->masked, other->masked, look->masked_count);
}
