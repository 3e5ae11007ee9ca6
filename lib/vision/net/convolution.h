/* Kernels that mix channels. Part of kernels.h. */
#pragma once

#include <string.h>
#include <sys/param.h>

#include "vision/net/vector.h"

/* A tile is some cells by one group of channels. Twelve sums fit in sixteen registers beside their
 * operands, and are enough to keep two multipliers busy. */
enum { GROUP_VECTORS = CHANNEL_GROUP / LANES, TILE_CELLS = 12 / GROUP_VECTORS };

enum { SMALL_MAP_CELLS = 100 };

/* What a sum starts from. `at` is the place of its cell. */
INLINE vector first_term(const struct step *step, ptrdiff_t at, ptrdiff_t channel)
{
    vector term = load(step->numbers.bias + channel);
    if (step->other.values)
        term += load(step->other.values + at + channel);
    return term;
}

/* `from` is the first cell's first input, and `at` is the place of its first result. */
INLINE void convolve_tile(const struct step *step, const float *from, ptrdiff_t at,
                          ptrdiff_t channel, int kernel, const int cells)
{
    ptrdiff_t run = kernel * step->input.channels, pitch = step->result.pitch;
    ptrdiff_t hop = step->layer.stride * step->input.pitch;
    const float *weights = (const float *)step->numbers.weights + channel * run * kernel;

    vector sums[TILE_CELLS][GROUP_VECTORS];
    UNROLLED
    for (int cell = 0; cell < cells; cell++) {
        UNROLLED
        for (int part = 0; part < GROUP_VECTORS; part++)
            sums[cell][part] = first_term(step, at + cell * pitch, channel + part * LANES);
    }

    for (int row = 0; row < kernel; row++, from += step->input.width * step->input.pitch)
        for (ptrdiff_t tap = 0; tap < run; tap++, weights += CHANNEL_GROUP) {
            UNROLLED
            for (int cell = 0; cell < cells; cell++) {
                UNROLLED
                for (int part = 0; part < GROUP_VECTORS; part++)
                    sums[cell][part] += from[cell * hop + tap] * load(weights + part * LANES);
            }
        }

    UNROLLED
    for (int part = 0; part < GROUP_VECTORS; part++) {
        vector slope = load(step->numbers.slopes + channel + part * LANES);
        UNROLLED
        for (int cell = 0; cell < cells; cell++)
            store(step->result.values + at + cell * pitch + channel + part * LANES,
                  activate(sums[cell][part], slope));
    }
}

INLINE void convolve_row(const struct step *step, int row, int width, int kernel, const int cells)
{
    int stride = step->layer.stride;
    for (int next = 0; next < width; next += cells) {
        int column = tile_start(next, cells, width);
        const float *from = cell_at(&step->input, row * stride, column * stride);
        ptrdiff_t at = cell_at(&step->result, row, column) - step->result.values;
        for (ptrdiff_t channel = 0; channel < step->result.channels; channel += CHANNEL_GROUP)
            convolve_tile(step, from, at, channel, kernel, cells);
    }
}

INLINE void convolve_in_tiles(const struct step *step, struct span half, int width, int kernel)
{
    /* On a small map, a tile one cell shorter may do far fewer cells twice. */
    bool shorter =
        roundup(width, TILE_CELLS - 1) < roundup(width, TILE_CELLS) && width <= SMALL_MAP_CELLS;
    for (int row = half.first; row < half.end; row++)
        if (width < TILE_CELLS)
            convolve_row(step, row, width, kernel, 1);
        else if (shorter)
            convolve_row(step, row, width, kernel, TILE_CELLS - 1);
        else
            convolve_row(step, row, width, kernel, TILE_CELLS);
}

/* To a 1x1 kernel the whole map is one long row. This is a step for only its half of that row. */
INLINE struct step as_half_row(struct step step, int unit)
{
    struct span cells = half_of(&step, cell_count(&step.result), unit);
    struct map *maps[] = {&step.input, &step.other, &step.result};
    for (int i = 0; i < 3; i++)
        if (maps[i]->values) {
            maps[i]->values = cell_at(maps[i], 0, cells.first);
            maps[i]->height = 1;
            maps[i]->width = cells.end - cells.first;
        }
    return step;
}

KERNEL void convolution(const struct step step)
{
    if (step.layer.kernel == 1) {
        const struct step row = as_half_row(step, TILE_CELLS);
        convolve_in_tiles(&row, (struct span){0, 1}, row.result.width, 1);
    } else {
        convolve_in_tiles(&step, half_of(&step, step.result.height, 1), step.result.width,
                          step.layer.kernel);
    }
}

/* Each weight is used once, so fetching them is much of the cost, and they are kept as bytes. */
KERNEL void rows(const struct step step)
{
    const struct map input = step.input, result = step.result;
    const float *words = step.numbers.weights;
    struct span half = half_of(&step, result.height, 1);
    words += half.first * input.width * input.channels / WORD_BYTES * result.pitch;
    memset(cell_at(&result, half.first, 0), 0,
           (size_t)(half.end - half.first) * (size_t)result.pitch * sizeof(float));
    for (int cell = half.first * input.width; cell < half.end * input.width; cell++)
        for (int source = 0; source < input.channels; source += WORD_BYTES, words += result.pitch) {
            float *sums = cell_at(&result, cell / input.width, 0), values[WORD_BYTES];
            UNROLLED
            for (int byte = 0; byte < WORD_BYTES; byte++)
                values[byte] = cell_at(&input, 0, cell)[source + byte] * step.layer.gain;
            for (ptrdiff_t channel = 0; channel < result.pitch; channel += LANES) {
                vector sum = load(sums + channel);
                UNROLLED
                for (int byte = 0; byte < WORD_BYTES; byte++)
                    sum += values[byte] * signed_field(load(words + channel), byte, 8);
                store(sums + channel, sum);
            }
        }
}
