#include "vision/image/plane.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"

/* Blurs down the columns, and writes the result transposed: twice makes the whole blur. */
static void blur_and_transpose(const float *from, float *to, int width, int height, float sigma)
{
    int reach = (int)ceilf(3 * sigma);
    float *row = allocate((size_t)width, sizeof *row);
    for (int y = 0; y < height; y++) {
        float total = 0;
        for (int step = -reach; step <= reach; step++) {
            int source = y + step < 0 ? 0 : y + step >= height ? height - 1 : y + step;
            float weight = expf(-0.5F * (float)(step * step) / (sigma * sigma));
            total += weight;
#pragma omp simd
            for (int x = 0; x < width; x++)
                row[x] += weight * from[source * width + x];
        }
        for (int x = 0; x < width; x++) {
            to[x * height + y] = row[x] / total;
            row[x] = 0;
        }
    }
    free(row);
}

void plane_blur(float *plane, int width, int height, float sigma)
{
    if (sigma <= 0)
        return;
    float *turned = allocate((size_t)width * (size_t)height, sizeof *turned);
    blur_and_transpose(plane, turned, width, height, sigma);
    blur_and_transpose(turned, plane, height, width, sigma);
    free(turned);
}
