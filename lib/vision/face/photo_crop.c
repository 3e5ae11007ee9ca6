#include "vision/face/photo_crop.h"

#include <math.h>

#include "vision/face/crop.h"
#include "vision/image/light.h"
#include "vision/image/plane.h"

enum { SIDE = 80, AREA = SIDE * SIDE, CLIPPED_LEVEL = 250 };
enum { RED, GREEN, BLUE, CHANNELS };

static const float noise_max = 0.06F;   /* as a share of the contrast */
static const float edge_a_noise = 1.7F; /* a larger step between neighbours is an edge */
static const float mean_level_min = 50;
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

/* One sample a pixel keeps the texture of skin and of screens, as in the networks' training. Where
 * noise has drowned that texture, areas are averaged and `noise` is set to its level; else to 0. */
static struct image shrunk(const struct image *frame, struct box view, float *noise)
{
    float across = view.width / SIDE, down = view.height / SIDE;
    struct affine source = {across, 0, view.x + (across - 1) / 2, 0, down, view.y + (down - 1) / 2};
    struct image crop = image_warp(frame, SIDE, SIDE, source, IMAGE_REPEAT_EDGE);
    struct light light = image_light(&crop, (struct region){0, 0, SIDE, SIDE});
    *noise = light.noise > noise_max * light.contrast ? light.noise : 0;
    if (*noise > 0) {
        struct region region = {(int)view.x, (int)view.y, (int)view.width, (int)view.height};
        image_replace(&crop, image_cut(frame, region));
        image_replace(&crop, image_resize(&crop, SIDE, SIDE));
    }
    return crop_as_rgb(crop);
}

static bool is_clipped(const uint8_t *rgb)
{
    return rgb[RED] >= CLIPPED_LEVEL || rgb[GREEN] >= CLIPPED_LEVEL || rgb[BLUE] >= CLIPPED_LEVEL;
}

/* Takes out the colour of the darkest hundredth: a tint that was added, which no gain undoes. */
static void balance_black(struct image *crop)
{
    int blacks[CHANNELS] = {0}, darkest = UINT8_MAX;
    for (int c = 0; c < CHANNELS; c++) {
        int counts[UINT8_MAX + 1] = {0};
        for (int i = 0; i < AREA; i++)
            counts[crop->pixels[CHANNELS * i + c]]++;
        for (int darker = counts[0]; darker < AREA / 100;)
            darker += counts[++blacks[c]];
        darkest = blacks[c] < darkest ? blacks[c] : darkest;
    }
    for (int c = 0; c < CHANNELS; c++)
        for (int i = 0, excess = blacks[c] - darkest; excess > 0 && i < AREA; i++) {
            uint8_t *level = &crop->pixels[CHANNELS * i + c];
            if (*level < CLIPPED_LEVEL)
                *level = (uint8_t)(*level > excess ? *level - excess : 0);
        }
}

/* Grey-world white balance, which undoes any gain on a channel; a dim crop is also brightened,
 * by the factor that is returned. */
static float balance(const struct image *crop, struct planes *planes)
{
    int all[CHANNELS] = {0}, unclipped[CHANNELS] = {0}, count = 0;
    for (const uint8_t *rgb = crop->pixels; rgb < crop->pixels + CHANNELS * AREA; rgb += CHANNELS) {
        int counts = !is_clipped(rgb);
        count += counts;
#pragma GCC unroll 3
        for (int c = 0; c < CHANNELS; c++) {
            all[c] += rgb[c];
            unclipped[c] += counts * rgb[c];
        }
    }
    /* Clipped pixels have lost their colour, and count only if there are hardly any others. */
    const float clipped_weight = 0.001F;
    float sums[CHANNELS], gains[CHANNELS];
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = (float)unclipped[c] + (float)count / 2 + clipped_weight * (float)(all[c] + 1);
    float level = luma((float)all[RED], (float)all[GREEN], (float)all[BLUE]) / AREA;
    float brightening = fmaxf(1, mean_level_min / fmaxf(1, level));
    for (int c = 0; c < CHANNELS; c++)
        gains[c] = brightening * luma(sums[RED], sums[GREEN], sums[BLUE]) / sums[c];

    for (int c = 0; c < CHANNELS; c++)
        for (int i = 0; i < AREA; i++)
            planes->of[c][i] = gains[c] * (float)crop->pixels[CHANNELS * i + c];
    /* The gains would colour white highlights, so a clipped channel becomes the brightest. */
    for (int i = 0; count < AREA && i < AREA; i++)
        for (int c = 0; c < CHANNELS; c++)
            if (crop->pixels[CHANNELS * i + c] >= CLIPPED_LEVEL)
                planes->of[c][i] =
                    clamped(planes->of[RED][i],
                            clamped(planes->of[GREEN][i], planes->of[BLUE][i], INFINITY), INFINITY);
    return brightening;
}

/* A bilateral filter: each pixel becomes the mean of the neighbours whose brightness is within
 * `edge` levels of its own. */
static void denoise(struct planes *planes, float edge)
{
    enum { RADIUS = 2 };
    const struct planes from = *planes;
    float levels[AREA], totals[AREA] = {0};
    for (int i = 0; i < AREA; i++)
        levels[i] = luma(from.of[RED][i], from.of[GREEN][i], from.of[BLUE][i]) / edge;
    *planes = (struct planes){0};
    for (int y = 0; y < SIDE; y++)
        for (int dy = y < RADIUS ? -y : -RADIUS; dy <= RADIUS && y + dy < SIDE; dy++)
            for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                int start = y * SIDE + (dx < 0 ? -dx : 0), end = (y + 1) * SIDE - (dx > 0 ? dx : 0);
#pragma omp simd
                for (int i = start; i < end; i++) {
                    int other = i + dy * SIDE + dx;
                    float step = levels[other] - levels[i], likeness = 1 - step * step;
                    float weight = likeness * (likeness + fabsf(likeness)); /* 0 if negative */
                    totals[i] += weight;
                    planes->of[RED][i] += weight * from.of[RED][other];
                    planes->of[GREEN][i] += weight * from.of[GREEN][other];
                    planes->of[BLUE][i] += weight * from.of[BLUE][other];
                }
            }
    for (int c = 0; c < CHANNELS; c++)
        for (int i = 0; i < AREA; i++)
            planes->of[c][i] /= totals[i];
}

/* The pixel of the crop that lies `share` of the way along a side of a box. */
static int pixel_at(float start, float length, float share)
{
    return (int)clamped(ceilf(start + share * length), 0, SIDE);
}

/* A print can be tinted apart from its surroundings, so the face alone is brought into the range
 * of skin. Its colour is read above where a mask would be. */
static void balance_face(struct planes *planes, struct box face)
{
    float sums[CHANNELS] = {1, 1, 1}, wanted[CHANNELS], gains[CHANNELS];
    int left = pixel_at(face.x, face.width, 0.2F), right = pixel_at(face.x, face.width, 0.8F);
    int top = pixel_at(face.y, face.height, 0.1F), bottom = pixel_at(face.y, face.height, 0.5F);
    for (int c = 0; c < CHANNELS; c++)
        for (int y = top; y < bottom; y++)
            for (int x = left; x < right; x++)
                sums[c] += planes->of[c][y * SIDE + x];
    for (int c = 0; c < CHANNELS; c++)
        wanted[c] = clamped(sums[c] / sums[GREEN], skin_min[c], skin_max[c]);
    for (int c = 0; c < CHANNELS; c++)
        gains[c] = wanted[c] / sums[c] * luma(sums[RED], sums[GREEN], sums[BLUE]) /
                   luma(wanted[RED], wanted[GREEN], wanted[BLUE]);

    const float whole = 0.7F, none = 1.1F; /* distances from the face's centre, in boxes */
    for (int y = 0; y < SIDE; y++) {
        float down = ((float)y - face.y) / face.height - 0.5F, effects[SIDE];
#pragma omp simd
        for (int x = 0; x < SIDE; x++) {
            float across = ((float)x - face.x) / face.width - 0.5F;
            effects[x] = (none - sqrtf(across * across + down * down)) / (none - whole);
        }
        for (int x = 0; x < SIDE; x++)
            for (int c = 0; c < CHANNELS && effects[x] > 0; c++)
                planes->of[c][y * SIDE + x] *= 1 + clamped(effects[x], 0, 1) * (gains[c] - 1);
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
    float noise;
    struct image crop = shrunk(frame, view, &noise);
    float across = SIDE / view.width, down = SIDE / view.height;
    struct planes planes;
    balance_black(&crop);
    float brightening = balance(&crop, &planes);
    if (noise > 0)
        denoise(&planes, edge_a_noise * brightening * noise);
    balance_face(&planes, (struct box){(face.x - view.x) * across, (face.y - view.y) * down,
                                       face.width * across, face.height * down});
    sharpen(&planes, &crop);
    return crop;
}
