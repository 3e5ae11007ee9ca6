/* An ncnn network is a text with a line for each layer, and a file of their floats in order. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "tools/import/readers.h"

/* The keys of a line's settings. */
enum { CHANNELS = 0, KERNEL = 1, STRIDE = 3, PADDING = 4, SETTING_COUNT };

enum { CROP_SIDE = 80, HEADING_LINES = 2, BLOB_LIMIT = 2 };

struct line {
    const char *type, *inputs[BLOB_LIMIT], *outputs[BLOB_LIMIT];
    int settings[SETTING_COUNT];
};

static const char *take_word(char **text)
{
    const char *word = strtok_r(NULL, " ", text);
    REQUIRE(word);
    return word;
}

/* TYPE NAME INPUT_COUNT OUTPUT_COUNT INPUT... OUTPUT... KEY=VALUE... */
static struct line parse_line(char *text)
{
    struct line line = {.type = take_word(&text)};
    take_word(&text);
    long inputs = strtol(take_word(&text), NULL, 10), outputs = strtol(take_word(&text), NULL, 10);
    REQUIRE(inputs <= BLOB_LIMIT && outputs <= BLOB_LIMIT);
    for (int index = 0; index < inputs; index++)
        line.inputs[index] = take_word(&text);
    for (int index = 0; index < outputs; index++)
        line.outputs[index] = take_word(&text);
    for (char *word; (word = strtok_r(NULL, " ", &text));) {
        long key = strtol(word, &word, 10);
        if (key >= 0 && key < SETTING_COUNT && *word == '=')
            line.settings[key] = (int)strtol(word + 1, NULL, 10);
    }
    return line;
}

static bool is(const struct line *line, const char *type)
{
    return strcmp(line->type, type) == 0;
}

static int read_filter(struct graph *graph, const struct line *line, struct cursor *file, int input)
{
    struct filter filter = {OP_CONVOLUTION, line->settings[CHANNELS], .kernel = 1, .stride = 1};
    int sources = graph->nodes[input].layer.channels;
    if (!is(line, "InnerProduct")) {
        filter.kernel = line->settings[KERNEL];
        filter.stride = line->settings[STRIDE];
    }
    if (is(line, "ConvolutionDepthWise")) {
        filter.operation = line->settings[PADDING] ? OP_DEPTHWISE : OP_COLLAPSE;
        sources = 1;
    }
    uint32_t encoding = cursor_u32(file);
    REQUIRE(encoding == 0);
    filter.weights = take_floats(file, filter.channels * sources * filter.kernel * filter.kernel);
    return graph_filter(graph, input, filter);
}

/* Pooling here is always the mean of the whole map. */
static int read_mean(struct graph *graph, const struct line *line, int input)
{
    int channels = graph->nodes[input].layer.channels, kernel = line->settings[KERNEL];
    float *weights = allocate((size_t)channels * (size_t)kernel * (size_t)kernel, sizeof *weights);
    for (int at = 0; at < channels * kernel * kernel; at++)
        weights[at] = 1 / (float)(kernel * kernel);
    return graph_filter(graph, input,
                        (struct filter){OP_COLLAPSE, channels, kernel, 1, weights, 0});
}

/* The layers that only change the filter before them, or nothing. */
static void fold(struct graph *graph, const struct line *line, struct cursor *file, int input)
{
    int channels = graph->nodes[input].layer.channels;
    if (is(line, "BatchNorm")) {
        const float *slope = take_floats(file, channels), *mean = take_floats(file, channels);
        const float *variance = take_floats(file, channels), *bias = take_floats(file, channels);
        for (int at = 0; at < channels; at++) {
            double gain = slope[at] / sqrt((double)variance[at]);
            graph_rescale(graph, input, at, gain, bias[at] - gain * mean[at]);
        }
    } else if (is(line, "Scale")) {
        const float *gain = take_floats(file, channels), *bias = take_floats(file, channels);
        for (int at = 0; at < channels; at++)
            graph_rescale(graph, input, at, gain[at], bias[at]);
    } else if (is(line, "PReLU")) {
        graph_activate(graph, input, take_floats(file, channels));
    } else if (is(line, "ReLU")) {
        graph_activate(graph, input, NULL);
    } else {
        REQUIRE(is(line, "Split") || is(line, "Flatten") || is(line, "Dropout"));
    }
}

static int read_layer(struct graph *graph, const struct line *line, struct cursor *file)
{
    if (is(line, "Input"))
        return graph_pixels(graph, 1, 0);
    int input = graph_find(graph, line->inputs[0]);
    if (is(line, "Convolution") || is(line, "ConvolutionDepthWise") || is(line, "InnerProduct"))
        return read_filter(graph, line, file, input);
    if (is(line, "Pooling"))
        return read_mean(graph, line, input);
    if (is(line, "Eltwise"))
        return graph_apply(graph, OP_ADD, input, graph_find(graph, line->inputs[1]));
    if (is(line, "Scale") && line->inputs[1])
        return graph_apply(graph, OP_SCALE, input, graph_find(graph, line->inputs[1]));
    if (is(line, "Sigmoid"))
        return graph_apply(graph, OP_SIGMOID, input, NO_LAYER);
    if (is(line, "Softmax")) /* The logits are wanted, so the output is taken before it. */
        return graph_apply(graph, OP_OUTPUT, input, NO_LAYER);
    fold(graph, line, file, input);
    return input;
}

void read_ncnn(struct graph *graph, struct cursor file, char *layers)
{
    graph->least_side = graph->greatest_side = CROP_SIDE;
    graph->bgr = true;
    int number = 0;
    for (char *text; (text = strtok_r(NULL, "\r\n", &layers));) {
        if (++number <= HEADING_LINES)
            continue;
        struct line line = parse_line(text);
        int node = read_layer(graph, &line, &file);
        for (int index = 0; index < BLOB_LIMIT && line.outputs[index]; index++)
            graph_name(graph, line.outputs[index], node);
    }
    REQUIRE(file.left == 0);
}
