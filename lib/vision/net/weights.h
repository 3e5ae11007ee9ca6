/* The weights file: a header, a list of layers, then their numbers, all used where they lie.
 * A layer's result is a map of cells, and later layers name it by its place in the list. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/weights/label.h"
#include "vision/net/net.h"

enum {
    WEIGHTS_ALIGNMENT = 64, /* bytes, of each layer's numbers */
    LAYER_LIMIT = 256,
    CHANNEL_LIMIT = 1024,
    KERNEL_LIMIT = 24,
    SIDE_LIMIT = 2048,
    COLOURS = 3,
    CHANNEL_GROUP = 16, /* cells are padded to whole groups, so that kernels meet no ragged ends */
    DEPTHWISE_KERNEL = 3,
    WORD_BYTES = 4,
    NO_LAYER = -1,
};

/* Filters end alike: add the bias and any `other`, then scale what is negative by a slope.
 * Their layouts are given in padded channels; "depth" is kernel x kernel x input channels. */
enum operation {
    OP_PIXELS,      /* the image times `gain` plus `offset`, inside a border of one zero */
    OP_PRODUCT,     /* a 1x1 convolution by 16-bit integers; see below */
    OP_CONVOLUTION, /* with no border; [group][depth][channel in group] */
    OP_DEPTHWISE,   /* 3x3 with a border of zeros; [group][tap][channel in group] */
    OP_COLLAPSE,    /* depthwise, with a kernel as large as the map; [tap][channel] */
    OP_ROWS,     /* a bare product for each row, by bytes times `gain`; [depth / 4][channel][4] */
    OP_CONSTANT, /* one cell that holds the bias */
    OP_MAX_POOL, /* half the size */
    OP_ENLARGE,  /* twice the size, by repeating cells */
    OP_ADD,      /* plus `other` */
    OP_SCALE,    /* each cell times the single cell of `other` */
    OP_SIGMOID,
    OP_OUTPUT, /* the input without its padding, kept for net_output */
    OPERATION_COUNT,
};

/* A product's weights are in three parts. For each channel, a float: the unit of its integers. For
 * each channel, a word: its cross terms (see product_x86.h). Then [group][pair][channel in group]
 * of words: the low half is for an input channel in the first half of a group, and the high half
 * for the one GROUP_PAIRS later. Within these limits, nothing overflows. */
enum {
    GROUP_PAIRS = CHANNEL_GROUP / 2,
    PRODUCT_FACTOR_MAX = INT16_MAX / 2,                   /* of a weight, and of a rounded input */
    PRODUCT_WEIGHTS_MAX = INT32_MAX / PRODUCT_FACTOR_MAX, /* the sum of one channel's magnitudes */
};

struct weights_header {
    struct weights_label label;
    uint8_t hash[NET_HASH_SIZE];       /* of the makers' file */
    int32_t least_side, greatest_side; /* of an image; sides are multiples of the least */
    int32_t layer_count;
};

struct layer {
    int32_t operation;
    int32_t input, other; /* earlier layers, or NO_LAYER */
    int32_t channels;     /* of the result, before padding */
    int32_t kernel, stride;
    float gain, offset;
    uint32_t numbers; /* where in the file the bias lies; the slopes and the weights follow it */
};

/* A file in which every layer is known to fit its inputs' channels and its numbers. */
struct weights {
    const struct weights_header *header;
    const struct layer *layers;
};

struct numbers {
    const float *bias, *slopes;
    const void *weights;
};

/* `bytes` are untrusted, aligned as by malloc, and must outlive the result. The label is not read.
 */
bool weights_parse(struct weights *weights, const void *bytes, size_t size, struct error *error);

/* For a layer that has any. */
struct numbers weights_numbers(const struct weights *weights, const struct layer *layer);

/* The floats that a cell of the layer's result takes up. */
int layer_pitch(const struct layer *layer);

/* The bytes that the layer's numbers take up. */
size_t layer_numbers_size(const struct layer *layer, int input_channels);
