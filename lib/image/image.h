/* Pictures in memory, and their geometry. */
#pragma once

#include <stdbool.h>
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

enum { IMAGE_REPEAT_EDGE = -1 };

/* A function that returns an image has allocated it. A new one is black. */
struct image image_new(int width, int height, int channels);

/* Also safe on a zeroed or already freed image. */
void image_free(struct image *image);

/* A copy with 1 or 3 channels. */
struct image image_convert(const struct image *from, int channels);

/* A copy turned clockwise by 0 to 3 quarter turns. */
struct image image_turn(const struct image *from, int turns);

/* Averages areas when shrinking, and is bilinear when growing. */
struct image image_resize(const struct image *from, int width, int height);

/* Bilinear samples of `from`; `source` takes a pixel of the result to its place there. `outside` is
 * the grey level beyond the edge, or IMAGE_REPEAT_EDGE. */
struct image image_warp(const struct image *from, int width, int height, struct affine source,
                        int outside);

/* Whether the frame has light enough to tell anything about its camera. */
bool image_is_lit(const struct image *image);

/* False for grey pictures, also when they come as RGB with an even tint or chroma noise. */
bool image_has_colour(const struct image *image);
