/* Pictures in memory, and their geometry. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct image {
    int width, height;
    int channels;    /* 1 for grey, 3 for RGB */
    uint8_t *pixels; /* rows without padding */
};

/* Takes (x, y) to (xx*x + xy*y + x0, yx*x + yy*y + y0). Pixel centres are at whole numbers. */
struct affine {
    float xx, xy, x0, yx, yy, y0;
};

/* In pixels. */
struct region {
    int left, top, width, height;
};

enum { IMAGE_REPEAT_EDGE = -1 };

/* A function that returns an image has allocated it. A new one is black. */
struct image image_new(int width, int height, int channels);

/* Also safe on a zeroed or already freed image. */
void image_free(struct image *image);

/* Frees `image` and puts in its place `successor`, which was usually made from it. */
void image_replace(struct image *image, struct image successor);

/* How many bytes `pixels` holds. */
size_t image_size(const struct image *image);

static inline int image_shorter_side(const struct image *image)
{
    return image->width < image->height ? image->width : image->height;
}

/* The grey level of one RGB pixel, by the weights of BT.601. */
static inline uint8_t image_luma(const uint8_t rgb[3])
{
    return (uint8_t)((9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + (1 << 14)) >> 15);
}

/* The nearest level that a pixel can hold; 0 for NaN. */
static inline uint8_t image_level(float value)
{
    value += 0.5F;
    return value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint8_t)value : 0;
}

/* A copy with 1 or 3 channels. */
struct image image_convert(const struct image *from, int channels);

/* A copy with every level multiplied by `gain`. */
struct image image_amplify(const struct image *from, float gain);

/* A copy of a region, which is moved and trimmed to lie inside the picture. */
struct image image_cut(const struct image *from, struct region region);

/* A copy turned clockwise by 0 to 3 quarter turns. */
struct image image_turn(const struct image *from, int turns);

/* A copy with left and right exchanged. */
struct image image_mirror(const struct image *from);

/* Averages areas when shrinking, and is bilinear when growing. */
struct image image_resize(const struct image *from, int width, int height);

/* Bilinear samples of `from`; `source` takes a pixel of the result to its place there. `outside` is
 * the grey level beyond the edge, or IMAGE_REPEAT_EDGE. */
struct image image_warp(const struct image *from, int width, int height, struct affine source,
                        int outside);

/* Whether the frame has light enough to tell anything about its camera. */
bool image_is_lit(const struct image *image);

/* False only for what a grey sensor gives: one channel, or a scene without a trace of colour in any
 * pixel. A tinted or featureless picture counts as colour: it may be a colour camera's view of a
 * wall. */
bool image_has_colour(const struct image *image);

/* False also for a grey picture with an even tint or chroma noise, as some infrared cameras give. A
 * wall is no different, so this says something of the camera only while a face is in view. */
bool image_varies_in_hue(const struct image *image);
