#include "tools/import/graph.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

void graph_clear(struct graph *graph)
{
    for (int index = 0; index < graph->node_count; index++) {
        free(graph->nodes[index].weights);
        free(graph->nodes[index].bias);
        free(graph->nodes[index].slopes);
    }
    graph->node_count = graph->name_count = 0;
}

void graph_name(struct graph *graph, const char *name, int node)
{
    REQUIRE(graph->name_count < NAME_LIMIT);
    graph->names[graph->name_count].text = name;
    graph->names[graph->name_count++].node = node;
}

int graph_find(const struct graph *graph, const char *name)
{
    for (int index = 0; name && index < graph->name_count; index++)
        if (strcmp(graph->names[index].text, name) == 0)
            return graph->names[index].node;
    errx(1, "unsupported network: a layer's input is missing");
}

static int append(struct graph *graph, enum operation operation, int input, int channels)
{
    REQUIRE(graph->node_count < LAYER_LIMIT && channels > 0 && channels <= CHANNEL_LIMIT);
    struct node *node = &graph->nodes[graph->node_count];
    node->layer = (struct layer){.operation = (int32_t)operation,
                                 .input = input,
                                 .other = NO_LAYER,
                                 .channels = channels,
                                 .kernel = 1,
                                 .stride = 1};
    node->bias = allocate((size_t)channels, sizeof(float));
    node->slopes = allocate((size_t)channels, sizeof(float));
    for (int channel = 0; channel < channels; channel++)
        node->slopes[channel] = 1;
    return graph->node_count++;
}

int graph_pixels(struct graph *graph, float gain, float offset)
{
    int index = append(graph, OP_PIXELS, NO_LAYER, COLOURS);
    graph->nodes[index].layer.gain = gain;
    graph->nodes[index].layer.offset = offset;
    return index;
}

int graph_constant(struct graph *graph, int channels, const float *values)
{
    int index = append(graph, OP_CONSTANT, NO_LAYER, channels);
    memcpy(graph->nodes[index].bias, values, (size_t)channels * sizeof *values);
    return index;
}

int graph_filter(struct graph *graph, int input, struct filter filter)
{
    const struct layer *source = &graph->nodes[input].layer;
    bool mixes = filter.operation != OP_DEPTHWISE && filter.operation != OP_COLLAPSE;
    bool reversed = graph->bgr && source->operation == OP_PIXELS;
    int sources = mixes ? source->channels : 1, taps = filter.kernel * filter.kernel;

    int index = append(graph, filter.operation, input, filter.channels);
    struct node *node = &graph->nodes[index];
    node->layer.kernel = filter.kernel;
    node->layer.stride = filter.stride;
    node->depth = taps * sources;
    node->weights = allocate((size_t)filter.channels * (size_t)node->depth, sizeof(float));
    for (int channel = 0; channel < filter.channels; channel++) {
        node->bias[channel] = filter.bias ? filter.bias[channel] : 0;
        for (int at = 0; at < node->depth; at++) {
            int from = reversed ? sources - 1 - at % sources : at % sources;
            node->weights[channel * node->depth + at] =
                filter.weights[channel * node->depth + from * taps + at / sources];
        }
    }
    return index;
}

int graph_apply(struct graph *graph, enum operation operation, int input, int other)
{
    int index = append(graph, operation, input, graph->nodes[input].layer.channels);
    graph->nodes[index].layer.other = other;
    return index;
}

void graph_rescale(struct graph *graph, int node, int channel, double gain, double offset)
{
    struct node *filter = &graph->nodes[node];
    REQUIRE(filter->weights && filter->slopes[channel] == 1);
    for (int at = channel * filter->depth; at < (channel + 1) * filter->depth; at++)
        filter->weights[at] = (float)(filter->weights[at] * gain);
    filter->bias[channel] = (float)(filter->bias[channel] * gain + offset);
}

void graph_activate(struct graph *graph, int node, const float *slopes)
{
    struct node *filter = &graph->nodes[node];
    REQUIRE(filter->weights);
    for (int channel = 0; channel < filter->layer.channels; channel++)
        filter->slopes[channel] = slopes ? slopes[channel] : 0;
}

bool node_is_pointwise(const struct node *node)
{
    return node->layer.operation == OP_CONVOLUTION && node->layer.kernel == 1;
}

bool node_is_linear(const struct node *node)
{
    for (int channel = 0; channel < node->layer.channels; channel++)
        if (node->slopes[channel] != 1)
            return false;
    return true;
}

static double dot(const float *row, const float *column, int count, int column_step)
{
    double sum = 0;
    for (int at = 0; at < count; at++)
        sum += (double)row[at] * column[at * column_step];
    return sum;
}

void node_absorb(struct node *node, const struct node *earlier)
{
    int depth = earlier->depth;
    float *weights = allocate((size_t)node->layer.channels, (size_t)depth * sizeof *weights);
    for (int channel = 0; channel < node->layer.channels; channel++) {
        const float *row = node->weights + channel * node->depth;
        node->bias[channel] += (float)dot(row, earlier->bias, node->depth, 1);
        for (int at = 0; at < depth; at++)
            weights[channel * depth + at] =
                (float)dot(row, earlier->weights + at, node->depth, depth);
    }
    free(node->weights);
    node->weights = weights;
    node->depth = depth;
}

char *text_of(struct cursor bytes)
{
    return formatted("%.*s", (int)bytes.left, bytes.left ? (const char *)bytes.at : "");
}

float *take_floats(struct cursor *cursor, int count)
{
    REQUIRE(count >= 0 && (size_t)count <= cursor->left / sizeof(float));
    float *values = allocate((size_t)count, sizeof *values);
    cursor_copy(cursor, values, (size_t)count * sizeof *values);
    return values;
}
