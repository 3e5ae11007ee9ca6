#include "vision/image/image.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

size_t image_size(const struct image *image)
{
    return (size_t)image->width * (size_t)image->height * (size_t)image->channels;
}

struct image image_new(int width, int height, int channels)
{
    struct image image = {width, height, channels, NULL};
    image.pixels = allocate(image_size(&image), 1);
    return image;
}

void image_free(struct image *image)
{
    free(image->pixels);
    *image = (struct image){0};
}

struct image image_convert(const struct image *from, int channels)
{
    struct image to = image_new(from->width, from->height, channels);
    const uint8_t *in = from->pixels;
    uint8_t *out = to.pixels;
    size_t count = (size_t)to.width * (size_t)to.height;
    if (channels == from->channels)
        memcpy(out, in, image_size(&to));
    else if (channels == 1)
        for (size_t i = 0; i < count; i++)
            out[i] = image_luma(in + 3 * i);
    else
        for (size_t i = 0; i < count; i++)
            memset(out + 3 * i, in[i], 3);
    return to;
}

struct image image_amplify(const struct image *from, float gain)
{
    struct image to = image_new(from->width, from->height, from->channels);
    for (size_t i = 0, size = image_size(from); i < size; i++)
        to.pixels[i] = image_level(gain * (float)from->pixels[i]);
    return to;
}

static int clamped(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

struct image image_cut(const struct image *from, struct region region)
{
    int left = clamped(region.left, 0, from->width - 1);
    int top = clamped(region.top, 0, from->height - 1);
    struct image to = image_new(clamped(region.width, 1, from->width - left),
                                clamped(region.height, 1, from->height - top), from->channels);
    size_t row = (size_t)to.width * (size_t)to.channels;
    for (int y = 0; y < to.height; y++)
        memcpy(to.pixels + (size_t)y * row,
               from->pixels + ((ptrdiff_t)(top + y) * from->width + left) * from->channels, row);
    return to;
}

/* Fills `to` by walking `from`: the start and the steps are in pixels. */
static struct image rearranged(const struct image *from, struct image to, ptrdiff_t start,
                               ptrdiff_t step_across, ptrdiff_t step_down)
{
    const uint8_t *in = from->pixels;
    uint8_t *out = to.pixels;
    for (int y = 0; y < to.height; y++) {
        ptrdiff_t at = start + y * step_down;
        for (int x = 0; x < to.width; x++, at += step_across, out += to.channels) {
            if (to.channels == 3)
                memcpy(out, in + 3 * at, 3);
            else
                *out = in[at];
        }
    }
    return to;
}

struct image image_turn(const struct image *from, int turns)
{
    struct image to = turns % 2 ? image_new(from->height, from->width, from->channels)
                                : image_new(from->width, from->height, from->channels);
    ptrdiff_t row = from->width, end = row * from->height;
    switch (turns) {
    case 1:
        return rearranged(from, to, end - row, -row, 1);
    case 2:
        return rearranged(from, to, end - 1, -1, -row);
    case 3:
        return rearranged(from, to, row - 1, row, -1);
    default:
        return rearranged(from, to, 0, 1, row);
    }
}

struct image image_mirror(const struct image *from)
{
    struct image to = image_new(from->width, from->height, from->channels);
    return rearranged(from, to, from->width - 1, -1, from->width);
}

void image_replace(struct image *image, struct image successor)
{
    image_free(image);
    *image = successor;
}
