/* An .espdl file is a FlatBuffer after a short header. A table there points back to a list of
 * where its fields lie; a field that is a table, a string or a vector points on to it. */
#include <math.h>
#include <string.h>

#include "common/base/memory.h"
#include "tools/import/readers.h"

/* Field numbers. */
enum { MODEL_GRAPH = 7, GRAPH_NODES = 0, GRAPH_TENSORS = 2 };
enum { NODE_INPUTS = 0, NODE_OUTPUTS = 1, NODE_TYPE = 3, NODE_ATTRIBUTES = 5 };
enum { TENSOR_SIZES = 0, TENSOR_TYPE = 1, TENSOR_NAME = 6, TENSOR_BYTES = 8, TENSOR_EXPONENT = 13 };
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_INTEGERS = 11 };

enum { HEADER_BYTES = 16, TYPE_INT8 = 3, TYPE_INT32 = 6, STORED_GROUP = 16 };
enum { FACE_SIDE = 112, MAP_SIDE = 7 };

/* A place in the file. */
struct spot {
    const struct cursor *file;
    size_t at;
};

static struct cursor bytes_at(struct spot spot, size_t offset, size_t size)
{
    struct cursor cursor = *spot.file;
    cursor_take(&cursor, spot.at + offset);
    const uint8_t *bytes = cursor_take(&cursor, size);
    REQUIRE(bytes);
    return (struct cursor){.at = bytes, .left = size};
}

static uint32_t number_at(struct spot spot, size_t offset, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, bytes_at(spot, offset, size).at, size);
    return number;
}

static struct spot follow(struct spot spot, size_t offset)
{
    return (struct spot){spot.file, spot.at + offset + number_at(spot, offset, 4)};
}

static size_t field_offset(struct spot table, size_t field)
{
    struct spot list = {table.file, (uint32_t)table.at - number_at(table, 0, 4)};
    size_t entry = 4 + 2 * field;
    REQUIRE(entry < number_at(list, 0, 2) && number_at(list, entry, 2) != 0);
    return number_at(list, entry, 2);
}

static struct spot child(struct spot table, size_t field)
{
    return follow(table, field_offset(table, field));
}

static size_t length(struct spot vector)
{
    return number_at(vector, 0, 4);
}

static struct spot element(struct spot vector, size_t index)
{
    REQUIRE(index < length(vector));
    return follow(vector, 4 + 4 * index);
}

/* The low half of an element of 64 bits. */
static int integer(struct spot vector, size_t index)
{
    REQUIRE(index < length(vector));
    return (int)number_at(vector, 4 + 8 * index, 4);
}

static const char *string(struct spot vector)
{
    return (const char *)bytes_at(vector, 4, length(vector) + 1).at;
}

static struct spot find_named(struct spot tables, size_t name_field, const char *name)
{
    size_t index = 0;
    while (strcmp(string(child(element(tables, index), name_field)), name) != 0)
        index++;
    return element(tables, index);
}

static const char *input_name(struct spot node, size_t index)
{
    return string(element(child(node, NODE_INPUTS), index));
}

static struct spot input_tensor(struct spot model, struct spot node, size_t index)
{
    return find_named(child(model, GRAPH_TENSORS), TENSOR_NAME, input_name(node, index));
}

/* A value is its integer times two to the tensor's exponent. */
static float *floats_of(struct spot tensor, int count)
{
    uint32_t type = number_at(tensor, field_offset(tensor, TENSOR_TYPE), 4);
    REQUIRE(type == TYPE_INT8 || type == TYPE_INT32);
    float unit = ldexpf(1, integer(child(tensor, TENSOR_EXPONENT), 0));
    struct cursor bytes =
        bytes_at(child(tensor, TENSOR_BYTES), 4, (size_t)count * (type == TYPE_INT8 ? 1 : 4));
    float *values = allocate((size_t)count, sizeof *values);
    for (int at = 0; at < count; at++)
        values[at] = unit * (type == TYPE_INT8 ? (float)(int8_t)bytes.at[at]
                                               : (float)(int)cursor_u32(&bytes));
    return values;
}

/* Weights are stored as [group of channels][tap][input channel][channel in group]. */
static struct filter read_filter(struct spot model, struct spot node)
{
    struct spot tensor = input_tensor(model, node, 1), sizes = child(tensor, TENSOR_SIZES);
    bool depthwise = integer(sizes, 3) == 1;
    int kernel = integer(sizes, 0), taps = kernel * kernel;
    int sources = integer(sizes, depthwise ? 3 : 2), channels = integer(sizes, depthwise ? 2 : 3);
    int count = channels * sources * taps;
    const float *stored = floats_of(tensor, count);
    float *weights = allocate((size_t)count, sizeof *weights);
    for (int at = 0; at < count; at++) {
        int tap = at % taps, source = at / taps % sources, channel = at / taps / sources;
        int row = (channel / STORED_GROUP * taps + tap) * sources + source;
        weights[at] = stored[row * STORED_GROUP + channel % STORED_GROUP];
    }
    return (struct filter){.operation = depthwise ? OP_DEPTHWISE : OP_CONVOLUTION,
                           .channels = channels,
                           .kernel = kernel,
                           .stride = 1,
                           .weights = weights,
                           .bias = floats_of(input_tensor(model, node, 2), channels)};
}

/* The last layer, applied to each row of the map apart. */
static int read_modules(struct graph *graph, struct filter filter, int map)
{
    const float *bias = filter.bias;
    filter.operation = OP_ROWS;
    filter.kernel = MAP_SIDE;
    filter.bias = NULL;
    graph_apply(graph, OP_OUTPUT, map, NO_LAYER);
    graph_apply(graph, OP_OUTPUT, graph_filter(graph, map, filter), NO_LAYER);
    return graph_apply(graph, OP_OUTPUT, graph_constant(graph, filter.channels, bias), NO_LAYER);
}

static int read_node(struct graph *graph, struct spot model, struct spot node)
{
    const char *type = string(child(node, NODE_TYPE));
    int input = graph_find(graph, input_name(node, 0));
    if (strcmp(type, "Conv") == 0) {
        struct filter filter = read_filter(model, node);
        struct spot strides = find_named(child(node, NODE_ATTRIBUTES), ATTRIBUTE_NAME, "strides");
        filter.stride = integer(child(strides, ATTRIBUTE_INTEGERS), 0);
        return graph_filter(graph, input, filter);
    }
    if (strcmp(type, "Gemm") == 0)
        return read_modules(graph, read_filter(model, node), input);
    if (strcmp(type, "Add") == 0)
        return graph_apply(graph, OP_ADD, input, graph_find(graph, input_name(node, 1)));
    if (strcmp(type, "PRelu") == 0)
        graph_activate(graph, input,
                       floats_of(input_tensor(model, node, 1), graph->nodes[input].layer.channels));
    else /* These put the map in the order in which filters are given. */
        REQUIRE(strcmp(type, "Transpose") == 0 || strcmp(type, "Flatten") == 0);
    return input;
}

void read_espdl(struct graph *graph, struct cursor file)
{
    struct spot model = child(follow((struct spot){&file, HEADER_BYTES}, 0), MODEL_GRAPH);
    struct spot nodes = child(model, GRAPH_NODES);
    graph->least_side = graph->greatest_side = FACE_SIDE;
    graph_name(graph, input_name(element(nodes, 0), 0), graph_pixels(graph, 1 / 127.5F, -1));
    for (size_t index = 0; index < length(nodes); index++) {
        struct spot node = element(nodes, index);
        graph_name(graph, string(element(child(node, NODE_OUTPUTS), 0)),
                   read_node(graph, model, node));
    }
}
