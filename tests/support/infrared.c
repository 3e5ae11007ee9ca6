#include "tests/support/infrared.h"

#include <math.h>

#include "common/base/random.h"

/* `slope` is the share by which the right edge is brighter than the middle. */
static struct image relight(const struct image *photo, float mean, float slope, float noise,
                            struct random *random)
{
    struct image grey = image_convert(photo, 1);
    double sum = 0;
    for (size_t i = 0; i < image_size(&grey); i++)
        sum += grey.pixels[i];
    float gain = (float)(mean * (double)image_size(&grey) / sum);
    for (size_t i = 0; i < image_size(&grey); i++) {
        float across = 2 * (float)(i % (size_t)grey.width) / (float)grey.width - 1;
        float level = (float)grey.pixels[i] * gain * (1 + slope * across) +
                      random_uniform(random, -noise, noise);
        grey.pixels[i] = (uint8_t)fminf(fmaxf(level, 0), UINT8_MAX);
    }
    image_replace(&grey, image_convert(&grey, 3));
    return grey;
}

struct image infrared_lit(const struct image *photo)
{
    return relight(photo, 123, 0, 2, &(struct random){0});
}

struct image infrared_unlit(const struct image *photo, uint64_t seed)
{
    struct random random = {seed};
    float mean = random_uniform(&random, 22, 30);
    return relight(photo, mean, 0.9F, 12, &random);
}
