/* Kernels that filter each channel apart. Part of kernels.h. */
#pragma once

#include <sys/param.h>

#include "vision/net/vector.h"

enum { WIDEST_STRIP = 8, TAPS = DEPTHWISE_KERNEL * DEPTHWISE_KERNEL };

/* A few neighbouring cells of one row of the result, and the cells of the input that they need. */
struct strip {
    const float *from; /* in the first cell's middle column and the kernel's `first_row` */
    float *to;
    int first_row, end_row; /* of the kernel, less the rows that fall on the border */
    bool has_left, has_right;
};

/* Adds one row of the kernel to the sums. Each input is loaded once, for all that it touches. */
INLINE void filter_row(vector *sums, const struct strip *strip, const float *from, ptrdiff_t pitch,
                       const float *weights, const int cells, const int stride)
{
    const int span = (cells - 1) * stride + DEPTHWISE_KERNEL;
    vector taps[] = {load(weights), load(weights + CHANNEL_GROUP),
                     load(weights + 2 * CHANNEL_GROUP)};
    UNROLLED
    for (int column = 0; column < span; column++) {
        if ((column == 0 && !strip->has_left) || (column == span - 1 && !strip->has_right))
            continue;
        vector value = load(from + (column - 1) * pitch);
        UNROLLED
        for (int tap = 0; tap < DEPTHWISE_KERNEL; tap++)
            if (column >= tap && (column - tap) % stride == 0 && (column - tap) / stride < cells)
                sums[(column - tap) / stride] += value * taps[tap];
    }
}

INLINE void filter_strip(const struct step *step, const struct strip *strip, const int cells,
                         const int stride)
{
    const struct numbers numbers = step->numbers;
    ptrdiff_t pitch = step->input.pitch, row_pitch = step->input.width * pitch;
    for (size_t channel = 0; channel < (size_t)pitch; channel += LANES) {
        size_t lane = channel % CHANNEL_GROUP;
        const float *weights = (const float *)numbers.weights + (channel - lane) * TAPS + lane;
        const float *from = strip->from + channel;
        vector sums[WIDEST_STRIP];
        UNROLLED
        for (int cell = 0; cell < cells; cell++)
            sums[cell] = load(numbers.bias + channel);
        for (int row = strip->first_row; row < strip->end_row; row++, from += row_pitch)
            filter_row(sums, strip, from, pitch, weights + row * DEPTHWISE_KERNEL * CHANNEL_GROUP,
                       cells, stride);
        vector slope = load(numbers.slopes + channel);
        UNROLLED
        for (int cell = 0; cell < cells; cell++)
            store(strip->to + channel + cell * pitch, activate(sums[cell], slope));
    }
}

INLINE void filter_map(const struct step *step, const int cells, const int stride)
{
    const struct map input = step->input, result = step->result;
    struct span half = half_of(step, result.height, 1);
    for (int row = half.first; row < half.end; row++)
        for (int next = 0; next < result.width; next += cells) {
            int column = tile_start(next, cells, result.width), top = row * stride - 1;
            struct strip strip = {.from = cell_at(&input, MAX(top, 0), column * stride),
                                  .to = cell_at(&result, row, column),
                                  .end_row = MIN(input.height - top, DEPTHWISE_KERNEL),
                                  .has_left = column != 0,
                                  .first_row = top < 0,
                                  .has_right = (column + cells - 1) * stride + 1 < input.width};
            filter_strip(step, &strip, cells, stride);
        }
}

/* The networks' maps are multiples of 8, 7 or 5 cells wide, so no cell is done twice. */
INLINE void filter_in_strips(const struct step *step, const int stride)
{
    int width = step->result.width;
    if (width % WIDEST_STRIP == 0)
        filter_map(step, WIDEST_STRIP, stride);
    else if (width % 7 == 0)
        filter_map(step, 7, stride);
    else if (width >= 5)
        filter_map(step, 5, stride);
    else
        filter_map(step, 1, stride);
}

KERNEL void depthwise(const struct step step)
{
    if (step.layer.stride == 1)
        filter_in_strips(&step, 1);
    else
        filter_in_strips(&step, 2);
}

KERNEL void collapse(const struct step step)
{
    const struct map input = step.input;
    const float *weights = step.numbers.weights;
    struct span channels = half_of(&step, input.pitch, CHANNEL_GROUP);
    for (int channel = channels.first; channel < channels.end; channel += LANES) {
        vector sum = load(step.numbers.bias + channel);
        for (int at = channel; at < cell_count(&input) * input.pitch; at += input.pitch)
            sum += load(input.values + at) * load(weights + at);
        store(step.result.values + channel, activate(sum, load(step.numbers.slopes + channel)));
    }
}
