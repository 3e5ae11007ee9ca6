/* Kernels that mix channels. Part of kernels.h. */
#pragma once

#include <cblas.h>
#include <string.h>

#include "net/vector.h"

/* A tile is some cells by one group of channels. Twelve sums fit in sixteen registers beside their
 * operands, and are enough to keep two multipliers busy. */
enum { GROUP_VECTORS = CHANNEL_GROUP / LANES, TILE_CELLS = 12 / GROUP_VECTORS };

KERNEL void product(const struct step *step)
{
    const struct map input = step->input, result = step->result;
    const struct numbers numbers = step->numbers;
    const float *other = step->other.values;
    ptrdiff_t cells = cell_count(&result);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)cells, result.pitch, input.channels,
                1, input.values, input.pitch, numbers.weights, result.pitch, 0, result.values,
                result.pitch);
    for (ptrdiff_t cell = 0; cell < cells; cell++)
        for (int channel = 0; channel < result.pitch; channel += LANES) {
            ptrdiff_t at = cell * result.pitch + channel;
            vector sum = load(result.values + at) + load(numbers.bias + channel);
            sum = activate(sum, load(numbers.slopes + channel));
            if (other)
                sum += load(other + at);
            store(result.values + at, sum);
        }
}

/* `from` is the first cell's first input, and `at` is the place of its first result. */
INLINE void convolve_tile(const struct step *step, const float *from, ptrdiff_t at, int channel,
                          const int cells)
{
    int kernel = step->layer->kernel;
    ptrdiff_t run = kernel * step->input.channels, pitch = step->result.pitch;
    ptrdiff_t hop = step->layer->stride * step->input.pitch;
    const float *weights = (const float *)step->numbers.weights + channel * run * kernel;

    vector sums[TILE_CELLS][GROUP_VECTORS];
    UNROLLED for (int cell = 0; cell < cells; cell++)
        UNROLLED for (int part = 0; part < GROUP_VECTORS; part++) sums[cell][part] =
            load(step->numbers.bias + channel + part * LANES);

    for (int row = 0; row < kernel; row++, from += step->input.width * step->input.pitch)
        for (ptrdiff_t tap = 0; tap < run; tap++, weights += CHANNEL_GROUP)
            UNROLLED for (int cell = 0; cell < cells; cell++)
                UNROLLED for (int part = 0; part < GROUP_VECTORS; part++) sums[cell][part] +=
                from[cell * hop + tap] * load(weights + part * LANES);

    const float *other = step->other.values;
    float *result = step->result.values;
    UNROLLED for (int part = 0; part < GROUP_VECTORS; part++)
    {
        vector slope = load(step->numbers.slopes + channel + part * LANES);
        UNROLLED for (int cell = 0; cell < cells; cell++)
        {
            ptrdiff_t to = at + cell * pitch + channel + part * LANES;
            vector sum = activate(sums[cell][part], slope);
            if (other)
                sum += load(other + to);
            store(result + to, sum);
        }
    }
}

INLINE void convolve_row(const struct step *step, int row, int width, const int cells)
{
    int stride = step->layer->stride;
    for (int next = 0; next < width; next += cells) {
        /* The last tile steps back over cells already done, rather than be ragged. */
        int column = next + cells <= width ? next : width - cells;
        const float *from = cell_at(&step->input, row * stride, column * stride);
        ptrdiff_t at = cell_at(&step->result, row, column) - step->result.values;
        for (int channel = 0; channel < step->result.pitch; channel += CHANNEL_GROUP)
            convolve_tile(step, from, at, channel, cells);
    }
}

KERNEL void convolution(const struct step *step)
{
    /* To a 1x1 kernel the whole map is one long row. */
    bool pointwise = step->layer->kernel == 1;
    int height = pointwise ? 1 : step->result.height;
    int width = cell_count(&step->result) / height;
    for (int row = 0; row < height; row++)
        if (width >= TILE_CELLS)
            convolve_row(step, row, width, TILE_CELLS);
        else
            convolve_row(step, row, width, 1);
}

/* Each weight is used once, so fetching them is the whole cost, and they are kept as bytes. */
KERNEL void rows(const struct step *step)
{
    const struct map input = step->input, result = step->result;
    const int8_t *weights = step->numbers.weights;
    for (int row = 0; row < input.height; row++) {
        float *sums = cell_at(&result, row, 0);
        memset(sums, 0, (size_t)result.pitch * sizeof *sums);
        for (int column = 0; column < input.width; column++)
            for (int source = 0; source < input.channels; source++, weights += result.pitch) {
                float value = cell_at(&input, row, column)[source] * step->layer->gain;
#pragma omp simd
                for (int channel = 0; channel < result.pitch; channel++)
                    sums[channel] += value * (float)weights[channel];
            }
    }
}
