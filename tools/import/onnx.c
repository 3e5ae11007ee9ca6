/* ONNX is a protocol buffer: a message is a row of numbered fields, which may repeat. */
#include <string.h>

#include "common/base/memory.h"
#include "tools/import/readers.h"

/* Field numbers, from onnx.proto. */
enum { MODEL_GRAPH = 7, GRAPH_NODE = 1, GRAPH_TENSOR = 5 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_TYPE = 4, NODE_ATTRIBUTE = 5 };
enum { TENSOR_SIZE = 1, TENSOR_FLOATS = 4, TENSOR_NAME = 8, TENSOR_BYTES = 9 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INTEGERS = 8 };
enum { WIRE_INTEGER = 0, WIRE_BYTES = 2, WIRE_FLOAT = 5 };

enum { FINEST_STRIDE = 8, COARSEST_STRIDE = 32 };

struct field {
    bool present;
    int integer;
    struct cursor bytes;
};

static uint64_t take_varint(struct cursor *message)
{
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        cursor_copy(message, &byte, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

/* Moves on past the next field that has this number. */
static struct field take_field(struct cursor *message, uint64_t number)
{
    while (message->left > 0) {
        uint64_t key = take_varint(message), wire = key & 7;
        REQUIRE(wire == WIRE_INTEGER || wire == WIRE_BYTES || wire == WIRE_FLOAT);
        uint64_t value = wire == WIRE_FLOAT ? sizeof(float) : take_varint(message);
        size_t size = wire == WIRE_INTEGER ? 0 : value;
        struct cursor bytes = {.at = cursor_take(message, size), .left = size};
        REQUIRE(!message->overrun);
        if (key >> 3 == number)
            return (struct field){true, (int)value, bytes};
    }
    return (struct field){0};
}

static struct field field_of(struct cursor message, uint64_t number, int repeat)
{
    while (repeat-- > 0)
        take_field(&message, number);
    return take_field(&message, number);
}

static bool spells(struct cursor bytes, const char *text)
{
    return bytes.at && bytes.left == strlen(text) && memcmp(bytes.at, text, bytes.left) == 0;
}

static struct cursor find_named(struct cursor message, uint64_t number, uint64_t name_number,
                                const char *name)
{
    for (;;) {
        struct field field = take_field(&message, number);
        REQUIRE(field.present);
        if (spells(field_of(field.bytes, name_number, 0).bytes, name))
            return field.bytes;
    }
}

static const char *input_name(struct cursor node, int index)
{
    return text_of(field_of(node, NODE_INPUT, index).bytes);
}

static const float *floats_of(struct cursor tensor, int count)
{
    struct field values = field_of(tensor, TENSOR_BYTES, 0);
    if (!values.present)
        values = field_of(tensor, TENSOR_FLOATS, 0);
    return take_floats(&values.bytes, count);
}

static int read_convolution(struct graph *graph, struct cursor model, struct cursor node, int input)
{
    struct cursor weights = find_named(model, GRAPH_TENSOR, TENSOR_NAME, input_name(node, 1));
    struct cursor bias = find_named(model, GRAPH_TENSOR, TENSOR_NAME, input_name(node, 2));
    struct cursor strides = find_named(node, NODE_ATTRIBUTE, ATTRIBUTE_NAME, "strides");
    int channels = field_of(weights, TENSOR_SIZE, 0).integer;
    int sources = field_of(weights, TENSOR_SIZE, 1).integer;
    int kernel = field_of(weights, TENSOR_SIZE, 2).integer;
    struct filter filter = {.operation = sources == 1 ? OP_DEPTHWISE : OP_CONVOLUTION,
                            .channels = channels,
                            .kernel = kernel,
                            .stride = field_of(strides, ATTRIBUTE_INTEGERS, 0).integer,
                            .weights = floats_of(weights, channels * sources * kernel * kernel),
                            .bias = floats_of(bias, channels)};
    return graph_filter(graph, input, filter);
}

static int read_node(struct graph *graph, struct cursor model, struct cursor node)
{
    struct cursor type = field_of(node, NODE_TYPE, 0).bytes;
    int input = graph_find(graph, input_name(node, 0));
    if (spells(type, "Conv"))
        return read_convolution(graph, model, node, input);
    if (spells(type, "Add"))
        return graph_apply(graph, OP_ADD, input, graph_find(graph, input_name(node, 1)));
    if (spells(type, "MaxPool"))
        return graph_apply(graph, OP_MAX_POOL, input, NO_LAYER);
    if (spells(type, "Resize"))
        return graph_apply(graph, OP_ENLARGE, input, NO_LAYER);
    if (spells(type, "Sigmoid"))
        return graph_apply(graph, OP_SIGMOID, input, NO_LAYER);
    if (spells(type, "Relu"))
        graph_activate(graph, input, NULL);
    else /* These lay an output out cell by cell, as ours already are. */
        REQUIRE(spells(type, "Transpose") || spells(type, "Reshape"));
    return input;
}

void read_onnx(struct graph *graph, struct cursor file)
{
    graph->least_side = COARSEST_STRIDE;
    graph->greatest_side = SIDE_LIMIT;
    graph->bgr = true;
    graph_name(graph, "input", graph_pixels(graph, 1, 0));

    struct cursor model = field_of(file, MODEL_GRAPH, 0).bytes, rest = model;
    for (struct field node; (node = take_field(&rest, GRAPH_NODE)).present;)
        graph_name(graph, text_of(field_of(node.bytes, NODE_OUTPUT, 0).bytes),
                   read_node(graph, model, node.bytes));

    static const char *const heads[] = {"cls", "obj", "bbox", "kps"};
    for (int stride = FINEST_STRIDE; stride <= COARSEST_STRIDE; stride *= 2)
        for (size_t head = 0; head < COUNT_OF(heads); head++)
            graph_apply(graph, OP_OUTPUT,
                        graph_find(graph, formatted("%s_%d", heads[head], stride)), NO_LAYER);
}
