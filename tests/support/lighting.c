#include "tests/support/lighting.h"

#include <math.h>
#include <stdlib.h>

#include "eval/paint.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "vision/image/codec.h"

enum { DIM_LEVEL = 20, NOISE_VALUES = 1 << 20 };

const char *const lighting_names[LIGHT_COUNT] = {
    "as it is", "dim",  "screen-lit", "blurred", "warm face", "warm",
    "amber",    "cool", "green",      "magenta", "glaring",   "veiled",
};

static const struct {
    float gains[3], offsets[3];
    float variance, variance_a_level; /* of the noise */
} recipes[LIGHT_COUNT] = {
    [LIGHT_DIM] = {{1, 1, 1}, .variance = 8, .variance_a_level = 1.2F},
    [LIGHT_SCREEN] = {{0.7F, 0.9F, 1.25F}, .variance = 16},
    [LIGHT_BLURRED] = {.gains = {1, 1, 1}},
    [LIGHT_WARM] = {.gains = {1.25F, 1, 0.65F}},
    [LIGHT_AMBER] = {.gains = {1.1F, 0.75F, 0.3F}},
    [LIGHT_COOL] = {.gains = {0.65F, 1, 1.3F}},
    [LIGHT_GREEN] = {.gains = {0.75F, 1.2F, 0.75F}},
    [LIGHT_MAGENTA] = {.gains = {1.25F, 0.75F, 1.2F}},
    [LIGHT_GLARING] = {.gains = {1.7F, 1.15F, 0.6F}},
    [LIGHT_VEILED] = {.gains = {0.75F, 0.75F, 0.75F}, .offsets = {64, 35, 10}},
    [LIGHT_WARM_FACE] = {.gains = {1.25F, 1, 0.65F}},
};

/* A million normal values, from a random place in a table: drawing them anew would be slow. */
static const float *noise_values(struct random *random)
{
    static float table[2 * NOISE_VALUES];
    static struct random source = {1};
    for (int i = 0; table[2 * NOISE_VALUES - 1] == 0; i++)
        table[i] = random_normal(&source);
    return table + random_below(random, NOISE_VALUES);
}

static float mean_level(const struct image *frame)
{
    double sum = 0;
    for (size_t i = 0, size = image_size(frame); i < size; i++)
        sum += frame->pixels[i];
    return (float)(sum / (double)image_size(frame));
}

static void pass_through_jpeg(struct image *frame)
{
    struct bytes file = pack_jpeg(frame, (struct jpeg_style){0});
    image_free(frame);
    assert_true(image_decode(file.data, file.size, IMAGE_FULL_SIZE, frame, &(struct error){0}));
    free(file.data);
}

bool lighting_needs_face(enum lighting lighting)
{
    return lighting == LIGHT_SCREEN || lighting == LIGHT_BLURRED || lighting == LIGHT_WARM_FACE;
}

void relight(struct image *frame, struct box face, enum lighting lighting, struct random *random)
{
    if (lighting == LIGHT_AS_IT_IS)
        return;
    if (lighting == LIGHT_BLURRED)
        paint_faults(frame, (struct faults){.blur = face.width / 45}, random);
    const float *noise = noise_values(random);
    float exposure = lighting == LIGHT_DIM ? DIM_LEVEL / mean_level(frame) : 1;
    size_t i = 0;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++, i += 3) {
            float across = ((float)x - face.x) / face.width - 0.5F;
            float down = ((float)y - face.y) / face.height - 0.5F;
            if (lighting == LIGHT_WARM_FACE && (fabsf(across) > 0.8F || fabsf(down) > 0.8F))
                continue;
            if (lighting == LIGHT_SCREEN)
                exposure = 0.2F + 0.5F * expf(-0.6F * across * across - down * down);
            for (size_t c = 0; c < 3; c++) {
                float level = exposure * recipes[lighting].gains[c] * (float)frame->pixels[i + c] +
                              recipes[lighting].offsets[c];
                float variance =
                    recipes[lighting].variance + recipes[lighting].variance_a_level * level;
                frame->pixels[i + c] =
                    image_level(level + sqrtf(variance) * noise[(i + c) % NOISE_VALUES]);
            }
        }
    pass_through_jpeg(frame);
}
