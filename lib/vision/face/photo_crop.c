#include "vision/face/photo_crop.h"

#include <math.h>

#include "vision/face/crop.h"
#include "vision/image/light.h"
#include "vision/image/plane.h"

enum { SIDE = 80, AREA = SIDE * SIDE, CLIPPED_LEVEL = 250, SAMPLES_A_SIDE_MAX = 4 };
enum { RED, GREEN, BLUE, CHANNELS };

static const float noise_max = 0.06F; /* as a share of the contrast */
static const float mean_level_min = 40;
static const float sharpening = 0.8F, sharpening_radius = 1;

/* Each channel of skin over its green, under neutral light. */
static const float skin_min[CHANNELS] = {1.05F, 1, 0.86F}, skin_max[CHANNELS] = {1.2F, 1, 1};

struct planes {
    float of[CHANNELS][AREA];
};

static float luma(float red, float green, float blue)
{
    return 0.299F * red + 0.587F * green + 0.114F * blue;
}

static float clamped(float value, float least, float most)
{
    return value < least ? least : value > most ? most : value;
}

/* As the networks were trained: shrunk and shifted to lie inside the frame. */
static struct box surroundings(const struct image *frame, struct box face, float reach)
{
    float right = (float)(frame->width - 1), bottom = (float)(frame->height - 1);
    reach = fminf(reach, fminf(right / face.width, bottom / face.height));
    float width = reach * face.width, height = reach * face.height;
    return (struct box){fmaxf(0, fminf(face.x + (face.width - width) / 2, right - width)),
                        fmaxf(0, fminf(face.y + (face.height - height) / 2, bottom - height)),
                        width + 1, height + 1};
}

static struct image sampled(const struct image *frame, struct box view, int side)
{
    float across = view.width / (float)side, down = view.height / (float)side;
    struct affine source = {across, 0, view.x + (across - 1) / 2, 0, down, view.y + (down - 1) / 2};
    return crop_as_rgb(image_warp(frame, side, side, source, IMAGE_REPEAT_EDGE));
}

/* One sample a pixel keeps the texture of skin and of screens, as in the networks' training. Where
 * noise has drowned that texture, several are averaged. */
static struct image shrunk(const struct image *frame, struct box view)
{
    struct image crop = sampled(frame, view, SIDE);
    struct light light = image_light(&crop, (struct region){0, 0, SIDE, SIDE});
    if (light.noise > noise_max * light.contrast) {
        int samples = (int)clamped(ceilf(view.width / SIDE), 1, SAMPLES_A_SIDE_MAX);
        image_replace(&crop, sampled(frame, view, samples * SIDE));
        image_replace(&crop, image_resize(&crop, SIDE, SIDE));
    }
    return crop;
}

static bool is_clipped(const uint8_t *rgb)
{
    return rgb[RED] >= CLIPPED_LEVEL || rgb[GREEN] >= CLIPPED_LEVEL || rgb[BLUE] >= CLIPPED_LEVEL;
}

/* Grey-world white balance, which undoes any gain on a channel; a dim crop is also brightened. */
static void balance(const struct image *crop, struct planes *planes)
{
    /* Clipped pixels have lost their colour, and count only if there are hardly any others. */
    const float clipped_weight = 0.001F;
    float means[CHANNELS] = {0}, weights = 0, gains[CHANNELS], level = 0;
    for (const uint8_t *rgb = crop->pixels; rgb < crop->pixels + CHANNELS * AREA; rgb += CHANNELS) {
        float weight = is_clipped(rgb) ? clipped_weight : 1;
        weights += weight;
        level += (float)image_luma(rgb) / AREA;
        for (int c = 0; c < CHANNELS; c++)
            means[c] += weight * ((float)rgb[c] + 0.5F);
    }
    for (int c = 0; c < CHANNELS; c++)
        means[c] /= weights;
    for (int c = 0; c < CHANNELS; c++)
        gains[c] = luma(means[RED], means[GREEN], means[BLUE]) / means[c] *
                   fmaxf(1, mean_level_min / fmaxf(1, level));

    for (int i = 0; i < AREA; i++) {
        const uint8_t *rgb = crop->pixels + CHANNELS * i;
        float brightest = 0;
        for (int c = 0; c < CHANNELS; c++) {
            planes->of[c][i] = gains[c] * (float)rgb[c];
            brightest = clamped(brightest, planes->of[c][i], INFINITY);
        }
        for (int c = 0; c < CHANNELS; c++)
            if (rgb[c] >= CLIPPED_LEVEL)
                planes->of[c][i] = brightest; /* or the gains would colour white highlights */
    }
}

/* Where a pixel lies in a box: 0 to 1 inside it. */
static struct point within(struct box box, int pixel)
{
    int row = pixel / SIDE, column = pixel % SIDE;
    return (struct point){((float)column - box.x) / box.width, ((float)row - box.y) / box.height};
}

/* A print can be tinted apart from its surroundings, so the face alone is brought into the range
 * of skin. Its colour is read above where a mask would be. */
static void balance_face(struct planes *planes, struct box face)
{
    float sums[CHANNELS] = {1, 1, 1}, wanted[CHANNELS], gains[CHANNELS];
    for (int i = 0; i < AREA; i++) {
        struct point at = within(face, i);
        for (int c = 0; c < CHANNELS && at.x > 0.2F && at.x < 0.8F && at.y > 0.1F && at.y < 0.5F;
             c++)
            sums[c] += planes->of[c][i];
    }
    for (int c = 0; c < CHANNELS; c++)
        wanted[c] = clamped(sums[c] / sums[GREEN], skin_min[c], skin_max[c]);
    for (int c = 0; c < CHANNELS; c++)
        gains[c] = wanted[c] / sums[c] * luma(sums[RED], sums[GREEN], sums[BLUE]) /
                   luma(wanted[RED], wanted[GREEN], wanted[BLUE]);

    const float whole = 0.7F, none = 1.1F; /* distances from the face's centre, in boxes */
    for (int i = 0; i < AREA; i++) {
        struct point at = within(face, i);
        float distance = sqrtf((at.x - 0.5F) * (at.x - 0.5F) + (at.y - 0.5F) * (at.y - 0.5F));
        float effect = clamped((none - distance) / (none - whole), 0, 1);
        for (int c = 0; c < CHANNELS; c++)
            planes->of[c][i] *= 1 + effect * (gains[c] - 1);
    }
}

/* An unsharp mask on the brightness, and a blur of the colour, whose fine detail is noise. */
static void sharpen(const struct planes *planes, struct image *crop)
{
    struct planes soft = *planes;
    for (int c = 0; c < CHANNELS; c++)
        plane_blur(soft.of[c], SIDE, SIDE, sharpening_radius);
    for (int i = 0; i < AREA; i++) {
        float detail = luma(planes->of[RED][i], planes->of[GREEN][i], planes->of[BLUE][i]) -
                       luma(soft.of[RED][i], soft.of[GREEN][i], soft.of[BLUE][i]);
        for (int c = 0; c < CHANNELS; c++)
            crop->pixels[CHANNELS * i + c] = image_level(soft.of[c][i] + (1 + sharpening) * detail);
    }
}

struct image photo_crop(const struct image *frame, struct box face, float reach)
{
    struct box view = surroundings(frame, face, reach);
    struct image crop = shrunk(frame, view);
    float across = SIDE / view.width, down = SIDE / view.height;
    struct planes planes;
    balance(&crop, &planes);
    balance_face(&planes, (struct box){(face.x - view.x) * across, (face.y - view.y) * down,
                                       face.width * across, face.height * down});
    sharpen(&planes, &crop);
    return crop;
}
