#include "vision/net/weights.h"

#include <sys/param.h>

#include "common/base/cursor.h"

static bool within(int value, int least, int greatest)
{
    return value >= least && value <= greatest;
}

int layer_pitch(const struct layer *layer)
{
    if (layer->operation == OP_PIXELS || layer->operation == OP_OUTPUT)
        return layer->channels;
    return (layer->channels + CHANNEL_GROUP - 1) / CHANNEL_GROUP * CHANNEL_GROUP;
}

size_t layer_numbers_size(const struct layer *layer, int input_channels)
{
    size_t pitch = (size_t)layer_pitch(layer), taps = (size_t)layer->kernel * (size_t)layer->kernel;
    size_t depth = taps * (size_t)input_channels, bias_and_slopes = 2 * pitch * sizeof(float);
    switch (layer->operation) {
    case OP_PRODUCT:
        return bias_and_slopes + 2 * pitch * WORD_BYTES +
               roundup(depth, (size_t)CHANNEL_GROUP) * pitch * sizeof(int16_t);
    case OP_CONVOLUTION:
        return bias_and_slopes + depth * pitch * sizeof(float);
    case OP_DEPTHWISE:
    case OP_COLLAPSE:
        return bias_and_slopes + taps * pitch * sizeof(float);
    case OP_ROWS:
        return bias_and_slopes + depth * pitch;
    case OP_CONSTANT:
        return bias_and_slopes;
    default:
        return 0;
    }
}

struct numbers weights_numbers(const struct weights *weights, const struct layer *layer)
{
    const float *bias = (const float *)weights->header + layer->numbers / sizeof(float);
    int pitch = layer_pitch(layer);
    return (struct numbers){.bias = bias, .slopes = bias + pitch, .weights = bias + 2 * pitch};
}

/* Whether vector kernels can work on `source`, channel for channel, on behalf of `layer`. */
static bool feeds(const struct layer *source, const struct layer *layer)
{
    return source && source->channels == layer->channels &&
           layer_pitch(source) % CHANNEL_GROUP == 0;
}

static bool fits_inputs(const struct layer *layer, const struct layer *input,
                        const struct layer *other)
{
    switch (layer->operation) {
    case OP_PIXELS:
        return !input && !other && layer->channels == COLOURS;
    case OP_CONSTANT:
        return !input && !other;
    case OP_PRODUCT:
    case OP_CONVOLUTION:
        if (!input || (other && !feeds(other, layer)))
            return false;
        if (layer->kernel == 1)
            return layer->stride == 1 && layer_pitch(input) % CHANNEL_GROUP == 0;
        /* A row of a wider kernel is read as one run, so it must meet no padding. */
        return layer->operation == OP_CONVOLUTION && layer_pitch(input) == input->channels;
    case OP_ROWS:
        return input && !other && input->channels % WORD_BYTES == 0;
    case OP_DEPTHWISE:
        return feeds(input, layer) && !other && layer->kernel == DEPTHWISE_KERNEL;
    case OP_ADD:
    case OP_SCALE:
        return feeds(input, layer) && feeds(other, layer);
    default:
        return feeds(input, layer) && !other;
    }
}

static bool is_sound(const struct weights *weights, int index, size_t size)
{
    const struct layer *layer = &weights->layers[index];
    if (!within(layer->operation, 0, OPERATION_COUNT - 1) ||
        !within(layer->input, NO_LAYER, index - 1) || !within(layer->other, NO_LAYER, index - 1) ||
        !within(layer->channels, 1, CHANNEL_LIMIT) || !within(layer->kernel, 1, KERNEL_LIMIT) ||
        !within(layer->stride, 1, 2))
        return false;

    const struct layer *input = layer->input == NO_LAYER ? NULL : &weights->layers[layer->input];
    const struct layer *other = layer->other == NO_LAYER ? NULL : &weights->layers[layer->other];
    return fits_inputs(layer, input, other) && layer->numbers % WEIGHTS_ALIGNMENT == 0 &&
           layer->numbers <= size &&
           layer_numbers_size(layer, input ? input->channels : 0) <= size - layer->numbers;
}

bool weights_parse(struct weights *weights, const void *bytes, size_t size, struct error *error)
{
    struct cursor cursor = {.at = bytes, .left = size};
    const struct weights_header *header = cursor_take(&cursor, sizeof *header);
    if (!header || !within(header->greatest_side, 1, SIDE_LIMIT) ||
        !within(header->least_side, 1, header->greatest_side) ||
        !within(header->layer_count, 1, LAYER_LIMIT))
        return FAIL(error, "the header of the weights is damaged");

    weights->header = header;
    weights->layers = cursor_take(&cursor, (size_t)header->layer_count * sizeof(struct layer));
    for (int index = 0; index < header->layer_count; index++)
        if (!weights->layers || !is_sound(weights, index, size))
            return FAIL(error, "layer %d of the weights is damaged", index);
    return true;
}
