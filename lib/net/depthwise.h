/* Kernels that filter each channel apart. Part of kernels.h. */
#pragma once

#include "net/vector.h"

KERNEL void depthwise(const struct step *step)
{
    const struct map input = step->input, result = step->result;
    const struct numbers numbers = step->numbers;
    const float *weights = numbers.weights;
    int stride = step->layer->stride;
    for (int row = 0; row < result.height; row++)
        for (int column = 0; column < result.width; column++)
            for (int channel = 0; channel < result.pitch; channel += LANES) {
                vector sum = load(numbers.bias + channel);
                UNROLLED for (int tap = 0; tap < 9; tap++)
                {
                    int y = row * stride + tap / 3 - 1, x = column * stride + tap % 3 - 1;
                    if (y >= 0 && y < input.height && x >= 0 && x < input.width)
                        sum += load(cell_at(&input, y, x) + channel) *
                               load(weights + tap * result.pitch + channel);
                }
                store(cell_at(&result, row, column) + channel,
                      activate(sum, load(numbers.slopes + channel)));
            }
}

KERNEL void collapse(const struct step *step)
{
    const struct map input = step->input;
    const float *weights = step->numbers.weights;
    for (int channel = 0; channel < input.pitch; channel += LANES) {
        vector sum = load(step->numbers.bias + channel);
        for (int at = channel; at < cell_count(&input) * input.pitch; at += input.pitch)
            sum += load(input.values + at) * load(weights + at);
        store(step->result.values + channel, activate(sum, load(step->numbers.slopes + channel)));
    }
}
