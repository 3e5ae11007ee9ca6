/* image_warp(): bilinear sampling in fixed point. */
#include <math.h>

#include "common/base/helper.h"
#include "vision/image/image.h"

enum {
    PLACE_BITS = 24, /* fractional bits of a place in the source */
    WEIGHT_BITS = 8,
    WEIGHT_ONE = 1 << WEIGHT_BITS,
    FAR_PIXELS = 1 << 20, /* beyond any picture, yet so near that no sum of places overflows */
};

/* Also tames NaN and infinity, which degenerate landmarks can produce. */
static int64_t fixed(float pixels)
{
    return llrint(fmin(fmax(pixels, -FAR_PIXELS), FAR_PIXELS) * (1 << PLACE_BITS));
}

static int64_t clamped(int64_t place, int size)
{
    return place < 0 ? 0 : place < size ? place : size - 1;
}

/* `beyond` is the pixel outside the picture, or NULL to repeat its edge. */
static const uint8_t *pixel_at(const struct image *image, int64_t x, int64_t y,
                               const uint8_t *beyond)
{
    int64_t column = clamped(x, image->width), row = clamped(y, image->height);
    if (beyond && (column != x || row != y))
        return beyond;
    return image->pixels + (row * image->width + column) * image->channels;
}

/* The channels lie 21 bits apart in one word, so that one multiplication weighs them all. */
enum { LANE_BITS = 21, LANE_MASK = (1 << LANE_BITS) - 1 };

static inline uint64_t packed(const uint8_t *pixel, int channels)
{
    if (channels == 1)
        return pixel[0];
    return pixel[0] | (uint64_t)pixel[1] << LANE_BITS | (uint64_t)pixel[2] << 2 * LANE_BITS;
}

static inline void blend(const uint8_t *corners[4], uint64_t right, uint64_t below, int channels,
                         uint8_t *pixel)
{
    uint64_t left = WEIGHT_ONE - right, above = WEIGHT_ONE - below;
    uint64_t upper = left * packed(corners[0], channels) + right * packed(corners[1], channels);
    uint64_t lower = left * packed(corners[2], channels) + right * packed(corners[3], channels);
#pragma GCC unroll 3
    for (int c = 0; c < channels; c++, upper >>= LANE_BITS, lower >>= LANE_BITS) {
        uint64_t sum = above * (upper & LANE_MASK) + below * (lower & LANE_MASK);
        pixel[c] = (uint8_t)((sum + WEIGHT_ONE * WEIGHT_ONE / 2) >> 2 * WEIGHT_BITS);
    }
}

struct warping {
    struct image from, to;
    struct affine source;
    const uint8_t *beyond;
};

/* Inlined so that each number of channels gets a loop of its own. */
__attribute__((always_inline)) static inline void warp(const struct warping *job, int half,
                                                       int channels)
{
    const struct image from = job->from, to = job->to;
    const struct affine source = job->source;
    const int64_t rounding = 1 << (PLACE_BITS - WEIGHT_BITS - 1);
    int64_t step_x = fixed(source.xx), step_y = fixed(source.yx);
    ptrdiff_t stride = (ptrdiff_t)from.width * channels;
    for (int row = to.height * half / 2; row < to.height * (half + 1) / 2; row++) {
        uint8_t *pixel = to.pixels + (ptrdiff_t)row * to.width * channels;
        int64_t at_x = fixed(source.xy * (float)row + source.x0) + rounding;
        int64_t at_y = fixed(source.yy * (float)row + source.y0) + rounding;
        for (int i = 0; i < to.width; i++, at_x += step_x, at_y += step_y, pixel += channels) {
            int64_t x = at_x >> PLACE_BITS, y = at_y >> PLACE_BITS;
            const uint8_t *corners[4];
            if (x >= 0 && y >= 0 && x < from.width - 1 && y < from.height - 1) {
                corners[0] = from.pixels + y * stride + x * channels;
                corners[1] = corners[0] + channels;
                corners[2] = corners[0] + stride;
                corners[3] = corners[2] + channels;
            } else {
#pragma GCC unroll 4
                for (int k = 0; k < 4; k++)
                    corners[k] = pixel_at(&from, x + k % 2, y + k / 2, job->beyond);
            }
            blend(corners, ((uint64_t)at_x >> (PLACE_BITS - WEIGHT_BITS)) % WEIGHT_ONE,
                  ((uint64_t)at_y >> (PLACE_BITS - WEIGHT_BITS)) % WEIGHT_ONE, channels, pixel);
        }
    }
}

static void warp_half(const void *context, int half)
{
    const struct warping *job = context;
    if (job->from.channels == 1)
        warp(job, half, 1);
    else
        warp(job, half, 3);
}

struct image image_warp(const struct image *from, int width, int height, struct affine source,
                        int outside)
{
    const uint8_t grey[3] = {(uint8_t)outside, (uint8_t)outside, (uint8_t)outside};
    struct warping job = {*from, image_new(width, height, from->channels), source,
                          outside == IMAGE_REPEAT_EDGE ? NULL : grey};
    helper_share(warp_half, &job);
    return job.to;
}
