/* Products where integers are no faster than floats: each group's weights are widened to floats. */
#pragma once

#include "vision/net/convolution.h"

KERNEL void product(const struct step step)
{
    _Alignas(WEIGHTS_ALIGNMENT) float wide[CHANNEL_LIMIT][CHANNEL_GROUP];
    const float *units = step.numbers.weights, *weights = units + 2 * step.result.pitch;
    struct span channels = half_of(&step, step.result.pitch, CHANNEL_GROUP);
    weights += channels.first * step.input.pitch / 2;
    for (int channel = channels.first; channel < channels.end; channel += CHANNEL_GROUP) {
        for (int pair = 0; pair < step.input.pitch / 2; pair++) {
            int source = pair / GROUP_PAIRS * CHANNEL_GROUP + pair % GROUP_PAIRS;
            for (int lane = 0; lane < CHANNEL_GROUP; lane += LANES, weights += LANES) {
                vector unit = load(units + channel + lane), words = load(weights);
                store(wide[source] + lane, unit * signed_field(words, 0, 16));
                store(wide[source + GROUP_PAIRS] + lane, unit * signed_field(words, 1, 16));
            }
        }
        struct step group = step;
        group.numbers =
            (struct numbers){step.numbers.bias + channel, step.numbers.slopes + channel, wide};
        group.result.channels = CHANNEL_GROUP;
        group.result.values += channel;
        group.other.values = step.other.values ? step.other.values + channel : NULL;
        convolve_in_tiles(&group, (struct span){0, 1}, cell_count(&step.result), 1);
    }
}
