#include "tests/support/infrared.h"

#include "common/base/random.h"
#include "tests/support/testing.h"
#include "vision/image/codec.h"

enum { FACE_HALF_WIDTH = 50 };

struct image load_gt(const char *person, int number)
{
    struct image photo;
    assert_true(image_load(need_face("gt/%s/%02d.jpg", person, number), IMAGE_FULL_SIZE, &photo,
                           &(struct error){0}));
    return photo;
}

/* `slope` is the share by which the right side is brighter than the middle. */
static struct image relight(const struct image *photo, float mean, float slope, float noise,
                            struct random *random)
{
    struct image grey = image_convert(photo, 1);
    double sum = 0;
    for (size_t i = 0; i < image_size(&grey); i++)
        sum += grey.pixels[i];
    float gain = (float)(mean * (double)image_size(&grey) / sum);
    for (uint8_t *pixel = grey.pixels; pixel < grey.pixels + image_size(&grey);)
        for (int x = 0; x < grey.width; x++, pixel++) {
            float across = ((float)x - (float)grey.width / 2) / FACE_HALF_WIDTH;
            float side = across < -1 ? -1 : across > 1 ? 1 : across;
            *pixel = image_level((float)*pixel * gain * (1 + slope * side) +
                                 random_uniform(random, -noise, noise));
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
    return relight(photo, mean, 0.9F, 16, &random);
}
