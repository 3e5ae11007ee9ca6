#include "tools/import/pack.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "common/base/memory.h"

/* Numbers this small change no output, but their products are subnormal, which many processors
 * handle a hundred times more slowly. */
static const float NEGLIGIBLE = 1e-15F;

static float flushed(float value)
{
    return fabsf(value) < NEGLIGIBLE ? 0 : value;
}

static int weight_place(const struct node *node, int channel, int tap)
{
    int pitch = layer_pitch(&node->layer), group = channel / CHANNEL_GROUP;
    switch (node->layer.operation) {
    case OP_PRODUCT: {
        int pairs = roundup(node->depth, CHANNEL_GROUP) / 2;
        int pair = tap / CHANNEL_GROUP * GROUP_PAIRS + tap % GROUP_PAIRS;
        int word = (group * pairs + pair) * CHANNEL_GROUP + channel % CHANNEL_GROUP;
        return 2 * word + tap % CHANNEL_GROUP / GROUP_PAIRS;
    }
    case OP_CONVOLUTION:
    case OP_DEPTHWISE:
        return (group * node->depth + tap) * CHANNEL_GROUP + channel % CHANNEL_GROUP;
    case OP_ROWS:
        return (tap / WORD_BYTES * pitch + channel) * WORD_BYTES + tap % WORD_BYTES;
    default:
        return tap * pitch + channel;
    }
}

/* The least power of two in units of which every weight is within the range of a byte. */
static float byte_unit(const struct node *node)
{
    float least = NEGLIGIBLE;
    for (int at = 0; at < node->layer.channels * node->depth; at++)
        least =
            fmaxf(least, node->weights[at] / (float)(node->weights[at] < 0 ? INT8_MIN : INT8_MAX));
    return exp2f(ceilf(log2f(least)));
}

/* The least power of two in units of which a channel's weights, once rounded, are within a
 * product's limits. Weights that the makers stored as bytes stay exact. */
static float product_unit(const struct node *node, int channel)
{
    float greatest = NEGLIGIBLE, sum = 0;
    for (int tap = 0; tap < node->depth; tap++) {
        float magnitude = fabsf(node->weights[channel * node->depth + tap]);
        greatest = fmaxf(greatest, magnitude);
        sum += magnitude;
    }
    float least =
        fmaxf(greatest / PRODUCT_FACTOR_MAX, sum / (float)(PRODUCT_WEIGHTS_MAX - node->depth));
    int exponent;
    frexpf(least, &exponent);
    return ldexpf(1, exponent);
}

static void pack_product(const struct node *node, int channel, float *units)
{
    int pitch = layer_pitch(&node->layer);
    uint32_t *cross_terms = (uint32_t *)(units + pitch);
    int16_t *integers = (int16_t *)(cross_terms + pitch), previous = 0;
    units[channel] = product_unit(node, channel);
    for (int tap = 0; tap < node->depth; tap++) {
        int16_t integer =
            (int16_t)lroundf(node->weights[channel * node->depth + tap] / units[channel]);
        integers[weight_place(node, channel, tap)] = integer;
        if (tap % 2)
            cross_terms[channel] += (uint32_t)(previous * integer);
        previous = integer;
    }
}

static int8_t exact_byte(float value)
{
    REQUIRE(value >= INT8_MIN && value <= INT8_MAX && value == truncf(value));
    return (int8_t)value;
}

static void pack_numbers(const struct node *node, struct layer *layer, float *bias)
{
    float *slopes = bias + layer_pitch(layer), *weights = slopes + layer_pitch(layer);
    if (layer->operation == OP_ROWS)
        layer->gain = byte_unit(node);
    for (int channel = 0; channel < layer->channels; channel++) {
        bias[channel] = flushed(node->bias[channel]);
        slopes[channel] = flushed(node->slopes[channel]);
        if (layer->operation == OP_PRODUCT) {
            pack_product(node, channel, weights);
            continue;
        }
        for (int tap = 0; tap < node->depth; tap++) {
            float weight = flushed(node->weights[channel * node->depth + tap]);
            int place = weight_place(node, channel, tap);
            if (layer->operation == OP_ROWS)
                ((int8_t *)weights)[place] = exact_byte(weight / layer->gain);
            else
                weights[place] = weight;
        }
    }
}

static size_t numbers_size(const struct graph *graph, int index)
{
    const struct layer *layer = &graph->nodes[index].layer;
    int sources = layer->input == NO_LAYER ? 0 : graph->nodes[layer->input].layer.channels;
    return roundup(layer_numbers_size(layer, sources), (size_t)WEIGHTS_ALIGNMENT);
}

void *pack(const struct graph *graph, const uint8_t hash[NET_HASH_SIZE], size_t *size)
{
    size_t at = sizeof(struct weights_header) + (size_t)graph->node_count * sizeof(struct layer);
    *size = at = roundup(at, (size_t)WEIGHTS_ALIGNMENT);
    for (int index = 0; index < graph->node_count; index++)
        *size += numbers_size(graph, index);

    void *file = allocate(*size, 1);
    struct weights_header *header = file;
    *header = (struct weights_header){.least_side = graph->least_side,
                                      .greatest_side = graph->greatest_side,
                                      .layer_count = graph->node_count};
    memcpy(header->hash, hash, sizeof header->hash);

    struct layer *layers = (struct layer *)(header + 1);
    for (int index = 0; index < graph->node_count; at += numbers_size(graph, index++)) {
        layers[index] = graph->nodes[index].layer;
        if (numbers_size(graph, index) > 0) {
            layers[index].numbers = (uint32_t)at;
            pack_numbers(&graph->nodes[index], &layers[index], (float *)file + at / sizeof(float));
        }
    }
    return file;
}
