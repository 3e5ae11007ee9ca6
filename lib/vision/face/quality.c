#include "vision/face/quality.h"

#include <math.h>
#include <stdlib.h>

#include "vision/face/crop.h"
#include "vision/image/plane.h"

enum { TOP = 32, LEFT = 28, HEIGHT = 72, WIDTH = 56, AREA = HEIGHT * WIDTH, BURNT_OUT = 250 };
enum { HEIGHT_ABOVE_MASK = 28 };

static const float probe_mean_min = 12;
static const float probe_noise_max = 0.16F; /* as a share of the contrast */
static const float dim_highlights = 56, ordinary_highlights = 130;
static const float sample_eye_pixels_min = 25, sample_rival_max = 0.6F;
static const float sample_eye_share_min =
    0.285F; /* of the box's height; about 0.32 from the front */
static const float sample_mean_min = 30, sample_deviation_min = 10;
static const float sharpness_min = 0.5F, noise_max = 0.2F;

/* The deviation that a camera's noise adds to the fine detail, for each grey level of its median
 * grain. Left in, it would pass a blurred face off as sharp. */
static const float detail_a_grain = 0.5F;

struct window {
    int area;
    float values[AREA];
};

struct spread {
    float mean, deviation;
};

static struct window window_of(const struct image *grey, int height, float blur)
{
    float plane[ALIGNED_SIDE * ALIGNED_SIDE];
    for (int i = 0; i < ALIGNED_SIDE * ALIGNED_SIDE; i++)
        plane[i] = grey->pixels[i];
    plane_blur(plane, ALIGNED_SIDE, ALIGNED_SIDE, blur);
    struct window window = {.area = height * WIDTH};
    for (int i = 0; i < window.area; i++)
        window.values[i] = plane[(TOP + i / WIDTH) * ALIGNED_SIDE + LEFT + i % WIDTH];
    return window;
}

static struct window minus(struct window window, const struct window *other)
{
    for (int i = 0; i < window.area; i++)
        window.values[i] -= other->values[i];
    return window;
}

static struct spread spread_of(struct window window)
{
    double sum = 0, squares = 0;
    for (int i = 0; i < window.area; i++) {
        sum += window.values[i];
        squares += window.values[i] * window.values[i];
    }
    double mean = sum / window.area;
    return (struct spread){(float)mean, (float)sqrt(fmax(0, squares / window.area - mean * mean))};
}

static int compare_sizes(const void *left, const void *right)
{
    float a = fabsf(*(const float *)left), b = fabsf(*(const float *)right);
    return (a > b) - (a < b);
}

static float median_size(struct window window)
{
    qsort(window.values, (size_t)window.area, sizeof *window.values, compare_sizes);
    return fabsf(window.values[window.area / 2]);
}

struct light quality_light(const struct image *aligned)
{
    return image_light(aligned, (struct region){LEFT, TOP, WIDTH, HEIGHT});
}

bool quality_is_dark(struct light light)
{
    return light.mean < probe_mean_min;
}

bool quality_is_noisy(struct light light)
{
    return light.noise > probe_noise_max * light.contrast;
}

float quality_gain(struct light light)
{
    return light.highlights < dim_highlights ? ordinary_highlights / fmaxf(light.highlights, 1) : 1;
}

static enum flaw picture_flaw(const struct image *aligned, int height)
{
    struct image grey = image_convert(aligned, 1);
    struct window plain = window_of(&grey, height, 0), fine = window_of(&grey, height, 1);
    struct window middle = window_of(&grey, height, 2), coarse = window_of(&grey, height, 4);
    image_free(&grey);

    struct spread light = spread_of(plain);
    if (median_size(plain) >= BURNT_OUT)
        return FLAW_BRIGHT;
    if (light.mean < sample_mean_min || light.deviation < sample_deviation_min)
        return light.mean < 128 ? FLAW_DARK : FLAW_BRIGHT;
    float grain = median_size(minus(plain, &fine));
    if (grain > noise_max * spread_of(fine).deviation)
        return FLAW_NOISY;
    float detail = spread_of(minus(fine, &middle)).deviation;
    float needed = sharpness_min * spread_of(minus(middle, &coarse)).deviation;
    return detail < hypotf(needed, detail_a_grain * grain) ? FLAW_BLURRED : FLAW_NONE;
}

static float eye_pixels(const struct place *place)
{
    return (aligned_landmarks[1].x - aligned_landmarks[0].x) * pose_scale(place->pose);
}

bool quality_is_profile(const struct place *place)
{
    return eye_pixels(place) < sample_eye_share_min * place->box.height;
}

enum flaw quality_flaw(const struct image *aligned, const struct place *place, enum cover cover)
{
    if (place->rival > sample_rival_max)
        return FLAW_TWO_FACES;
    if (eye_pixels(place) < sample_eye_pixels_min)
        return FLAW_SMALL;
    return picture_flaw(aligned, cover == COVER_MASK ? HEIGHT_ABOVE_MASK : HEIGHT);
}
