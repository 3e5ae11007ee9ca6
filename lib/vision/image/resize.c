/* image_resize(): each axis in turn, as a weighted sum of neighbouring pixels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/helper.h"
#include "common/base/memory.h"
#include "vision/image/image.h"

/* One RGB pixel and a lane that is thrown away. */
typedef float lanes __attribute__((vector_size(4 * sizeof(float))));

/* The run of source pixels that makes one pixel of the result. */
struct span {
    int first, count;
    const float *weights;
};

struct axis {
    struct span *spans;
    float *weights;
};

static struct span area_span(double start, double end, int size, float *weights)
{
    int first = (int)start, count = (int)fmin(ceil(end), size) - first;
    for (int i = 0; i < count; i++)
        weights[i] = (float)((fmin(end, first + i + 1) - fmax(start, first + i)) / (end - start));
    return (struct span){first, count, weights};
}

/* Bilinear interpolation is the average over an area one source pixel wide. */
static struct axis axis_new(int from, int to)
{
    double scale = (double)from / to, reach = fmax(scale, 1) / 2;
    size_t stride = (size_t)scale + 2;
    struct axis axis = {allocate((size_t)to, sizeof *axis.spans),
                        allocate((size_t)to * stride, sizeof *axis.weights)};
    for (int i = 0; i < to; i++) {
        double centre = (i + 0.5) * scale;
        axis.spans[i] = area_span(fmax(centre - reach, 0), fmin(centre + reach, from), from,
                                  axis.weights + (size_t)i * stride);
    }
    return axis;
}

static void axis_free(struct axis *axis)
{
    free(axis->spans);
    free(axis->weights);
}

static void blend_rows(const uint8_t *pixels, size_t length, struct span span, float *restrict sums)
{
    memset(sums, 0, length * sizeof *sums);
    for (int k = 0; k < span.count; k++) {
        const uint8_t *row = pixels + (size_t)(span.first + k) * length;
        float weight = span.weights[k];
#pragma omp simd
        for (size_t i = 0; i < length; i++)
            sums[i] += weight * (float)row[i];
    }
}

static void blend_columns(const float *sums, int channels, struct span span, uint8_t *pixel)
{
    lanes total = {0};
    for (int k = 0; k < span.count; k++) {
        lanes term;
        memcpy(&term, sums + (span.first + k) * channels, sizeof term);
        total += span.weights[k] * term;
    }
    total += 0.5F;
    pixel[0] = (uint8_t)total[0];
    if (channels == 3) {
        pixel[1] = (uint8_t)total[1];
        pixel[2] = (uint8_t)total[2];
    }
}

struct resizing {
    struct image from, to;
    struct axis across, down;
};

static void resize_half(const void *context, int half)
{
    const struct resizing job = *(const struct resizing *)context;
    int channels = job.from.channels, width = job.to.width, height = job.to.height;
    size_t length = (size_t)job.from.width * (size_t)channels;
    float *sums = allocate(length + sizeof(lanes) / sizeof *sums, sizeof *sums);
    for (int y = height * half / 2; y < height * (half + 1) / 2; y++) {
        uint8_t *pixel = job.to.pixels + (ptrdiff_t)y * width * channels;
        blend_rows(job.from.pixels, length, job.down.spans[y], sums);
        for (int x = 0; x < width; x++, pixel += channels)
            blend_columns(sums, channels, job.across.spans[x], pixel);
    }
    free(sums);
}

struct image image_resize(const struct image *from, int width, int height)
{
    struct resizing job = {*from, image_new(width, height, from->channels),
                           axis_new(from->width, width), axis_new(from->height, height)};
    helper_share(resize_half, &job);
    axis_free(&job.across);
    axis_free(&job.down);
    return job.to;
}
