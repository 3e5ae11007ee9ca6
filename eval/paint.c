#include "eval/paint.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "vision/face/crop.h"
#include "vision/image/plane.h"

/* Lengths are in pixels of the aligned face. */
enum { MIDDLE = 56, EYE_ASIDE = 19, WEAVE_SIDE = 48, REACH = 24 };

struct garment {
    enum cover cover;
    float top, ear, half_width, lean; /* a mask's: its edge at the nose and at the ears */
    float lens_width, lens_height, lens_y;
    float colour[3];
    struct point grain; /* cells of the weave to a pixel */
    float weave[WEAVE_SIDE][WEAVE_SIDE];
};

static void choose_cloth(struct garment *garment, struct random *random)
{
    static const float usual[][3] = {{235, 235, 235}, {25, 25, 25}, {140, 190, 225}};
    int kind = random_below(random, COUNT_OF(usual) + 1);
    float light = random_uniform(random, 0.7F, 1.05F), roughness = random_uniform(random, 2, 25);
    float tint = garment->cover == COVER_SUNGLASSES ? random_uniform(random, 0.03F, 0.2F) : 1;
    for (int c = 0; c < 3; c++)
        garment->colour[c] =
            tint * light *
            (kind < (int)COUNT_OF(usual) ? usual[kind][c] : random_uniform(random, 0, 255));
    garment->grain.x = random_uniform(random, 0.02F, 0.28F);
    garment->grain.y = random_uniform(random, 0.02F, 0.28F);
    for (int y = 0; y < WEAVE_SIDE; y++)
        for (int x = 0; x < WEAVE_SIDE; x++)
            garment->weave[y][x] = tint * roughness * random_normal(random);
}

static void choose_cut(struct garment *garment, struct random *random)
{
    garment->top = random_uniform(random, 57, 70);
    garment->ear = garment->top + random_uniform(random, 2, 14);
    garment->half_width = random_uniform(random, 38, 48);
    garment->lean = random_uniform(random, -0.06F, 0.06F);
    garment->lens_width = random_uniform(random, 14, 19);
    garment->lens_height = random_uniform(random, 9, 15);
    garment->lens_y = random_uniform(random, 50, 55);
}

/* About how far inside the garment a point is; negative outside. */
static float depth_in(const struct garment *garment, struct point point)
{
    float aside = fabsf(point.x - MIDDLE);
    if (garment->cover == COVER_MASK) {
        float edge = garment->top + (garment->ear - garment->top) * aside / garment->half_width +
                     garment->lean * (point.x - MIDDLE);
        float jaw = garment->half_width - fmaxf(0, 0.75F * (point.y - 94));
        return fminf(fminf(point.y - edge, 120 - point.y), jaw - aside);
    }
    float lens = 1 - hypotf((aside - EYE_ASIDE) / garment->lens_width,
                            (point.y - garment->lens_y) / garment->lens_height);
    float bridge = fminf(1.5F - fabsf(point.y - garment->lens_y + 5), 42 - aside);
    return fmaxf(lens * garment->lens_height, bridge);
}

static float weave_at(const struct garment *garment, struct point point)
{
    float x = (point.x + REACH) * garment->grain.x, y = (point.y + REACH) * garment->grain.y;
    const float *upper = &garment->weave[(int)y][(int)x],
                *lower = &garment->weave[(int)y + 1][(int)x];
    x -= floorf(x);
    y -= floorf(y);
    return (1 - y) * ((1 - x) * upper[0] + x * upper[1]) + y * ((1 - x) * lower[0] + x * lower[1]);
}

static uint8_t to_level(float value)
{
    return (uint8_t)lrintf(value < 0 ? 0 : value > 255 ? 255 : value);
}

void paint_cover(struct image *frame, struct affine pose, enum cover cover, struct random *random)
{
    if (cover == COVER_BARE)
        return;
    struct garment garment = {.cover = cover};
    choose_cut(&garment, random);
    choose_cloth(&garment, random);
    struct affine back = pose_invert(pose);
    uint8_t *pixel = frame->pixels;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++, pixel += frame->channels) {
            struct point point = pose_apply(back, (struct point){(float)x, (float)y});
            if (!(fabsf(point.x - MIDDLE) < MIDDLE + REACH &&
                  fabsf(point.y - MIDDLE) < MIDDLE + REACH))
                continue;
            float opacity = fminf(1, 0.5F + depth_in(&garment, point) / 2);
            for (int c = 0; opacity > 0 && c < frame->channels; c++) {
                float cloth =
                    garment.colour[frame->channels == 1 ? 1 : c] + weave_at(&garment, point);
                pixel[c] = to_level((1 - opacity) * (float)pixel[c] + opacity * cloth);
            }
        }
}

void paint_eye_shadow(struct image *frame, struct affine pose, struct random *random)
{
    float depth = random_uniform(random, 0.3F, 0.8F), level = random_uniform(random, 48, 55);
    float width = random_uniform(random, 14, 30), height = random_uniform(random, 8, 18);
    struct affine back = pose_invert(pose);
    uint8_t *pixel = frame->pixels;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++, pixel += frame->channels) {
            struct point point = pose_apply(back, (struct point){(float)x, (float)y});
            float across = (fabsf(point.x - MIDDLE) - EYE_ASIDE) / width;
            float down = (point.y - level) / height;
            float light = 1 - depth * expf(-across * across - down * down);
            for (int c = 0; c < frame->channels; c++)
                pixel[c] = to_level(light * (float)pixel[c]);
        }
}

struct faults paint_random_faults(float scale, struct random *random)
{
    struct faults faults = {.grey = random_below(random, 2)};
    faults.blur = random_below(random, 5) < 2 ? scale * random_uniform(random, 0.4F, 1.6F) : 0;
    faults.shading = random_below(random, 5) < 2 ? random_uniform(random, -1, 1) : 0;
    faults.gamma = random_uniform(random, -0.4F, 0.6F);
    faults.dimming = random_uniform(random, -0.25F, 0.5F);
    faults.noise = random_uniform(random, 0, 5);
    return faults;
}

void paint_faults(struct image *frame, struct faults faults, struct random *random)
{
    struct image result = image_convert(frame, faults.grey ? 1 : frame->channels);
    int count = result.width * result.height;
    float *plane = allocate((size_t)count, sizeof *plane), curve[256];
    for (int level = 0; level < 256; level++)
        curve[level] = 255 * powf((float)level / 255, 1 + faults.gamma) * (1 - faults.dimming);
    struct random start = *random; /* each channel gets the same noise */
    for (int c = 0; c < result.channels; c++) {
        *random = start;
        for (int i = 0; i < count; i++)
            plane[i] = curve[result.pixels[i * result.channels + c]];
        plane_blur(plane, result.width, result.height, faults.blur);
        for (int i = 0; i < count; i++) {
            float across = 2 * (float)(i % result.width) / (float)result.width - 1;
            result.pixels[i * result.channels + c] = to_level(
                plane[i] * (1 + faults.shading * across) + faults.noise * random_normal(random));
        }
    }
    free(plane);
    image_replace(frame, result);
}
