#include <math.h>

#include "common/base/memory.h"
#include "eval/paint.h"
#include "tools/tables/pixel_steps.h"

enum { AREA_MAX = CELLS_FACE_SIDE_MAX * CELLS_FACE_SIDE_MAX };

static const float crop_width = 1.5F; /* in the face's own coordinates */

/* The right half of a head: bumps on an ellipsoid, in the coordinates of the crop. */
static const struct bump {
    float height, x, y, x_spread, y_spread;
} bumps[] = {
    {0.22F, 0, 0.08F, 0.11F, 0.14F},      /* the nose */
    {0.08F, 0, -0.2F, 0.08F, 0.2F},       /* its bridge */
    {-0.1F, 0.36F, -0.33F, 0.18F, 0.11F}, /* an eye's socket */
    {0.05F, 0, 0.5F, 0.22F, 0.1F},        /* the lips */
};

static float square(float value)
{
    return value * value;
}

static float depth(float x, float y)
{
    float z = 0.8F * sqrtf(fmaxf(0.02F, 1 - square(x / 0.9F) - square(y / 1.6F)));
    for (const struct bump *bump = bumps; bump < bumps + COUNT_OF(bumps); bump++)
        z += bump->height * expf(-(square((fabsf(x) - bump->x) / bump->x_spread) +
                                   square((y - bump->y) / bump->y_spread)) /
                                 2);
    return z;
}

static void shade(const struct image *face, struct random *random, float *levels)
{
    float lamp_x = random_normal(random), lamp_y = 0.8F * random_normal(random);
    float lamp_z = random_uniform(random, -0.2F, 1), ambient = random_uniform(random, 0.15F, 1);
    float lamp_length = sqrtf(square(lamp_x) + square(lamp_y) + square(lamp_z));
    float step = crop_width / (float)face->width;
    for (int row = 0, i = 0; row < face->height; row++) {
        for (int column = 0; column < face->width; column++, i++) {
            float x = (float)column * step - crop_width / 2, y = (float)row * step - crop_width / 2;
            float here = depth(x, y), normal_x = (here - depth(x + step, y)) / step;
            float normal_y = (here - depth(x, y + step)) / step;
            float facing = (normal_x * lamp_x + normal_y * lamp_y + lamp_z) / lamp_length /
                           sqrtf(square(normal_x) + square(normal_y) + 1);
            levels[i] = (float)face->pixels[i] * (fmaxf(facing, 0) + ambient);
        }
    }
}

void relight(struct image *face, struct random *random)
{
    if (random_below(random, 3) == 0)
        paint_faults(face, (struct faults){.blur = random_uniform(random, 0.3F, 1.2F)}, random);
    float levels[AREA_MAX] = {0}, gamma = random_uniform(random, 0.6F, 1.4F), sum = 1;
    int area = face->width * face->height;
    shade(face, random, levels);
    for (int i = 0; i < area; i++) {
        levels[i] = powf(levels[i], gamma);
        sum += levels[i];
    }
    float gain = random_uniform(random, 25, 240) * (float)area / sum;
    float noise = random_uniform(random, 0, 1.5F);
    for (int i = 0; i < area; i++)
        face->pixels[i] = (uint8_t)lrintf(
            fminf(fmaxf(gain * levels[i] + noise * random_normal(random), 0), UINT8_MAX));
}
