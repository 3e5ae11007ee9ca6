/* Each operation, in each set of kernels that this processor can run, against a plain reference. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/testing.h"
#include "tools/import/pack.h"
#include "vision/net/step.h"

enum { ROUNDS = 150, WIDEST = 33, TALLEST = 6, MOST_CHANNELS = 50 };

static struct random dice;

/* One layer, with its numbers in the order in which makers give them. */
struct example {
    struct step step;
    int sources; /* input channels for each result */
    float *weights, *bias, *slopes;
    uint8_t *rgb;
    void *file;
};

static int up_to(int most)
{
    return 1 + random_below(&dice, most);
}

/* Multiples of 1/128 in [-1, 1), so that they can be kept as bytes. */
static float *random_floats(int count)
{
    float *values = allocate((size_t)count, sizeof *values);
    for (int at = 0; at < count; at++)
        values[at] = (float)(random_below(&dice, 256) - 128) / 128;
    return values;
}

/* Its padding is random too, and must have no effect. */
static struct map random_map(enum operation producer, int height, int width, int channels)
{
    int pitch = layer_pitch(&(struct layer){.operation = (int32_t)producer, .channels = channels});
    return (struct map){height, width, channels, pitch, random_floats(height * width * pitch)};
}

static double value_at(const struct map *map, int y, int x, int channel)
{
    if (y < 0 || y >= map->height || x < 0 || x >= map->width)
        return 0;
    return map->values[(y * map->width + x) * map->pitch + channel];
}

static double filtered(const struct example *example, int y, int x, int channel)
{
    const struct step *step = &example->step;
    int operation = step->layer.operation, kernel = step->layer.kernel, stride = step->layer.stride;
    int border = operation == OP_DEPTHWISE;
    bool apart = operation == OP_DEPTHWISE || operation == OP_COLLAPSE;
    const float *weight = example->weights + channel * example->sources * kernel * kernel;
    double sum = 0;
    for (int source = 0; source < example->sources; source++)
        for (int down = 0; down < kernel; down++)
            for (int across = 0; across < kernel; across++, weight++)
                if (operation != OP_ROWS)
                    sum +=
                        *weight * value_at(&step->input, y * stride + down - border,
                                           x * stride + across - border, apart ? channel : source);
                else if (down == y)
                    sum += *weight * value_at(&step->input, y, across, source);
    if (operation == OP_ROWS)
        return sum;
    sum += example->bias[channel] + value_at(&step->other, y, x, channel);
    return sum < 0 ? sum * example->slopes[channel] : sum;
}

static double pixel(const struct example *example, int y, int x, int channel)
{
    const struct step *step = &example->step;
    int height = step->result.height - 2, width = step->result.width - 2;
    if (y < 0 || y >= height || x < 0 || x >= width)
        return 0;
    return (double)example->rgb[(y * width + x) * COLOURS + channel] * step->layer.gain +
           step->layer.offset;
}

static double reference(const struct example *example, int y, int x, int channel)
{
    const struct map *input = &example->step.input, *other = &example->step.other;
    switch (example->step.layer.operation) {
    case OP_PIXELS:
        return pixel(example, y - 1, x - 1, channel);
    case OP_CONSTANT:
        return example->bias[channel];
    case OP_MAX_POOL:
        return fmax(fmax(value_at(input, 2 * y, 2 * x, channel),
                         value_at(input, 2 * y, 2 * x + 1, channel)),
                    fmax(value_at(input, 2 * y + 1, 2 * x, channel),
                         value_at(input, 2 * y + 1, 2 * x + 1, channel)));
    case OP_ENLARGE:
        return value_at(input, y / 2, x / 2, channel);
    case OP_ADD:
        return value_at(input, y, x, channel) + value_at(other, y, x, channel);
    case OP_SCALE:
        return value_at(input, y, x, channel) * value_at(other, 0, 0, channel);
    case OP_SIGMOID:
        return 1 / (1 + exp(-value_at(input, y, x, channel)));
    case OP_OUTPUT:
        return value_at(input, y, x, channel);
    default:
        return filtered(example, y, x, channel);
    }
}

/* Chooses the layer and its maps. The size drawn first is the result's. */
static struct step random_step(enum operation operation)
{
    int height = up_to(TALLEST), width = up_to(WIDEST), channels = up_to(MOST_CHANNELS);
    int rows = height, columns = width, sources = channels, kernel = 1, stride = 1;
    enum operation producer = OP_CONVOLUTION;
    bool mixes = operation == OP_PRODUCT || operation == OP_CONVOLUTION;
    if (operation == OP_CONVOLUTION && up_to(2) == 1) {
        producer = OP_PIXELS, sources = COLOURS, kernel = 1 + up_to(3), stride = up_to(2);
        rows = (height - 1) * stride + kernel;
        columns = (width - 1) * stride + kernel + up_to(stride) - 1;
    } else if (mixes) {
        sources = up_to(MOST_CHANNELS);
    } else if (operation == OP_DEPTHWISE) {
        kernel = DEPTHWISE_KERNEL, stride = up_to(2);
        rows = (height - 1) * stride + up_to(stride);
        columns = (width - 1) * stride + up_to(stride);
    } else if (operation == OP_COLLAPSE || operation == OP_CONSTANT) {
        columns = kernel = rows, height = width = 1;
    } else if (operation == OP_ROWS) {
        columns = kernel = rows, width = 1, sources = WORD_BYTES * up_to(5);
    } else if (operation == OP_MAX_POOL) {
        rows = 2 * height + up_to(2) - 1, columns = 2 * width + up_to(2) - 1;
    } else if (operation == OP_ENLARGE) {
        height *= 2, width *= 2;
    } else if (operation == OP_PIXELS) {
        height += 2, width += 2, channels = COLOURS;
    }

    struct step step = {
        .layer = {(int32_t)operation, .channels = channels, .kernel = kernel, .stride = stride,
                  .gain = 0.01F, .offset = -1},
        .input = random_map(producer, rows, columns, sources),
        .result = random_map(operation, height, width, channels),
    };
    if (operation == OP_SCALE)
        step.other = random_map(operation, 1, 1, channels);
    else if (operation == OP_ADD || (mixes && up_to(2) == 1))
        step.other = random_map(operation, height, width, channels);
    return step;
}

/* Has the importer lay random numbers out for the layer. */
static void give_numbers(struct example *example)
{
    static struct graph graph;
    struct layer *layer = &example->step.layer;
    enum operation operation = (enum operation)layer->operation;
    bool apart = operation == OP_DEPTHWISE || operation == OP_COLLAPSE;
    example->sources = apart ? 1 : example->step.input.channels;
    example->weights =
        random_floats(layer->channels * example->sources * layer->kernel * layer->kernel);
    example->bias = random_floats(MOST_CHANNELS);
    example->slopes = random_floats(layer->channels);
    if (up_to(3) == 1)
        for (int channel = 0; channel < layer->channels; channel++)
            example->slopes[channel] = 1;

    int node = graph_constant(&graph, example->step.input.channels, example->bias);
    if (operation != OP_CONSTANT) {
        node = graph_filter(&graph, node,
                            (struct filter){operation, layer->channels, layer->kernel,
                                            layer->stride, example->weights, example->bias});
        graph_activate(&graph, node, example->slopes);
    }
    size_t size;
    struct weights_header *header = example->file =
        pack(&graph, (uint8_t[NET_HASH_SIZE]){0}, &size);
    struct weights weights = {header, (const struct layer *)(header + 1)};
    *layer = weights.layers[node];
    example->step.numbers = weights_numbers(&weights, layer);
    graph_clear(&graph);
}

static void compare(const struct example *example, size_t set)
{
    const struct map *result = &example->step.result;
    /* A product may round each input to half of its unit; no weight or input is above 1. */
    double tolerance = 1e-5;
    if (example->step.layer.operation == OP_PRODUCT)
        tolerance += example->sources * 0.5 / PRODUCT_FACTOR_MAX;
    for (int y = 0; y < result->height; y++)
        for (int x = 0; x < result->width; x++)
            for (int channel = 0; channel < result->channels; channel++) {
                double found = value_at(result, y, x, channel);
                double wanted = reference(example, y, x, channel);
                if (!(fabs(found - wanted) < tolerance))
                    fail_msg("set %zu, operation %d, %dx%dx%d: %g at (%d, %d, %d), not %g", set,
                             example->step.layer.operation, result->height, result->width,
                             result->channels, found, y, x, channel, wanted);
            }
}

static void try_once(enum operation operation, size_t set)
{
    struct example example = {.step = random_step(operation)};
    int bytes = example.step.input.height * example.step.input.width * COLOURS;
    example.step.rgb = example.rgb = allocate((size_t)bytes, 1);
    for (int at = 0; at < bytes; at++)
        example.rgb[at] = (uint8_t)random_next(&dice);
    if (layer_numbers_size(&example.step.layer, 1) > 0)
        give_numbers(&example);

    for (example.step.half = 0; example.step.half < 2; example.step.half++)
        kernel_sets[set]->run(&example.step);
    compare(&example, set);

    void *owned[] = {example.step.input.values,
                     example.step.other.values,
                     example.step.result.values,
                     example.weights,
                     example.bias,
                     example.slopes,
                     example.rgb,
                     example.file};
    for (size_t index = 0; index < COUNT_OF(owned); index++)
        free(owned[index]);
}

static void try_in_every_set(enum operation operation)
{
    int tried = 0;
    for (size_t set = 0; kernel_sets[set]; set++)
        for (int round = 0; round < ROUNDS && kernel_sets[set]->usable(); round++, tried++)
            try_once(operation, set);
    assert_true(tried >= ROUNDS);
}

static void every_operation_agrees_with_its_reference_on_odd_shapes(void **state)
{
    (void)state;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        try_in_every_set((enum operation)operation);
}

/* The weights all have one sign and the inputs one value, so nothing cancels. */
static void assert_largest_product(int sources, float weight, float input)
{
    static struct graph graph;
    static float weights[CHANNEL_LIMIT], inputs[CHANNEL_LIMIT], results[CHANNEL_GROUP];
    for (int at = 0; at < CHANNEL_LIMIT; at++)
        weights[at] = weight, inputs[at] = input;
    int node = graph_filter(&graph, graph_constant(&graph, sources, inputs),
                            (struct filter){OP_PRODUCT, 1, 1, 1, weights, NULL});
    size_t size;
    struct weights_header *header = pack(&graph, (uint8_t[NET_HASH_SIZE]){0}, &size);
    struct weights file = {header, (const struct layer *)(header + 1)};
    struct step step = {.layer = file.layers[node],
                        .numbers = weights_numbers(&file, &file.layers[node]),
                        .input = {1, 1, sources, layer_pitch(file.layers), inputs},
                        .result = {1, 1, 1, CHANNEL_GROUP, results}};
    float wanted = (float)sources * weight * input;
    for (size_t set = 0; kernel_sets[set]; set++)
        if (kernel_sets[set]->usable()) {
            for (step.half = 0; step.half < 2; step.half++)
                kernel_sets[set]->run(&step);
            assert_true(fabsf(results[0] - wanted) <= 0.01F * fabsf(wanted));
        }
    free(header);
    graph_clear(&graph);
}

static void a_product_does_not_overflow_at_any_depth_or_size_of_number(void **state)
{
    (void)state;
    static const float inputs[] = {0, 1e-12F, -1, 1, 3e12F};
    for (int sources = 1; sources <= CHANNEL_LIMIT; sources *= 2)
        for (int step = -256; step <= 256; step += 3)
            for (size_t i = 0; i < COUNT_OF(inputs); i++)
                assert_largest_product(sources, (float)step / 256.01F, inputs[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_agrees_with_its_reference_on_odd_shapes),
        cmocka_unit_test(a_product_does_not_overflow_at_any_depth_or_size_of_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
