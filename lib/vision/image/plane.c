#include "vision/image/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

static int inside(int place, int size)
{
    return place < 0 ? 0 : place < size ? place : size - 1;
}

static void add_row(float *restrict sums, float weight, const float *restrict row, int width)
{
#pragma omp simd
    for (int x = 0; x < width; x++)
        sums[x] += weight * row[x];
}

static void divide_row(float *row, float divisor, int width)
{
#pragma omp simd
    for (int x = 0; x < width; x++)
        row[x] /= divisor;
}

void plane_blur(float *plane, int width, int height, float sigma)
{
    if (sigma <= 0)
        return;
    int reach = (int)ceilf(3 * sigma), taps = 2 * reach + 1;
    size_t area = (size_t)width * (size_t)height;
    float *weights = allocate((size_t)taps, sizeof *weights), total = 0;
    for (int step = -reach; step <= reach; step++)
        total += weights[reach + step] = expf(-0.5F * (float)(step * step) / (sigma * sigma));

    float *source = memcpy(allocate(area, sizeof *source), plane, area * sizeof *source);
    float *padded = allocate((size_t)width + 2 * (size_t)reach, sizeof *padded);
    for (int y = 0; y < height; y++, plane += width) {
        float *column_sums = memset(padded + reach, 0, (size_t)width * sizeof *padded);
        for (int tap = 0; tap < taps; tap++)
            add_row(column_sums, weights[tap], source + inside(y + tap - reach, height) * width,
                    width);
        divide_row(column_sums, total, width);
        for (int x = 0; x < reach; x++) {
            padded[x] = column_sums[0];
            column_sums[width + x] = column_sums[width - 1];
        }
        memset(plane, 0, (size_t)width * sizeof *plane);
        for (int tap = 0; tap < taps; tap++)
            add_row(plane, weights[tap], padded + tap, width);
        divide_row(plane, total, width);
    }
    free(padded);
    free(source);
    free(weights);
}
