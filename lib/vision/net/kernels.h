/* Every operation but the product, written once. Each kernels_*.c compiles this for its own
 * vectors, beside a product that suits them. */
#pragma once

#include <math.h>
#include <string.h>

#include "vision/net/convolution.h"
#include "vision/net/depthwise.h"
#include "vision/net/vector.h"

KERNEL void pixels(const struct step step)
{
    const struct map result = step.result;
    float gain = step.layer.gain, offset = step.layer.offset;
    int run = (result.width - 2) * COLOURS;
    memset(result.values, 0, (size_t)cell_count(&result) * COLOURS * sizeof(float));
    for (int row = 0; row < result.height - 2; row++) {
        const uint8_t *from = step.rgb + row * run;
        float *to = cell_at(&result, row + 1, 1);
#pragma omp simd
        for (int at = 0; at < run; at++)
            to[at] = (float)from[at] * gain + offset;
    }
}

KERNEL void constant(const struct step step)
{
    memcpy(step.result.values, step.numbers.bias, (size_t)step.result.pitch * sizeof(float));
}

KERNEL void max_pool(const struct step step)
{
    const struct map input = step.input, result = step.result;
    struct span half = half_of(&step, result.height, 1);
    for (int row = half.first; row < half.end; row++)
        for (int column = 0; column < result.width; column++) {
            const float *upper = cell_at(&input, 2 * row, 2 * column);
            const float *lower = cell_at(&input, 2 * row + 1, 2 * column);
            for (int at = 0; at < result.pitch; at += LANES)
                store(cell_at(&result, row, column) + at,
                      greater(greater(load(upper + at), load(upper + input.pitch + at)),
                              greater(load(lower + at), load(lower + input.pitch + at))));
        }
}

/* Fills each cell from the one that lies `shrink` times nearer to the corner. */
INLINE void copy_cells(const struct step *step, int shrink)
{
    const struct map input = step->input, result = step->result;
    for (int row = 0; row < result.height; row++)
        for (int column = 0; column < result.width; column++)
            memcpy(cell_at(&result, row, column), cell_at(&input, row / shrink, column / shrink),
                   (size_t)result.pitch * sizeof(float));
}

KERNEL void enlarge(const struct step step)
{
    copy_cells(&step, 2);
}

KERNEL void output(const struct step step)
{
    copy_cells(&step, 1);
}

KERNEL void add(const struct step step)
{
    const struct map input = step.input, other = step.other, result = step.result;
    for (int at = 0; at < cell_count(&result) * result.pitch; at += LANES)
        store(result.values + at, load(input.values + at) + load(other.values + at));
}

KERNEL void scale(const struct step step)
{
    const struct map input = step.input, other = step.other, result = step.result;
    for (int cell = 0; cell < cell_count(&result); cell++)
        for (int at = 0; at < result.pitch; at += LANES)
            store(cell_at(&result, 0, cell) + at,
                  load(cell_at(&input, 0, cell) + at) * load(other.values + at));
}

KERNEL void sigmoid(const struct step step)
{
    const struct map input = step.input, result = step.result;
    memset(result.values, 0, (size_t)cell_count(&result) * (size_t)result.pitch * sizeof(float));
    for (int cell = 0; cell < cell_count(&result); cell++)
        for (int at = 0; at < result.channels; at++)
            cell_at(&result, 0, cell)[at] = 1 / (1 + expf(-cell_at(&input, 0, cell)[at]));
}

KERNEL void product(struct step step);

static void run(const struct step *step)
{
    /* The small jobs are not worth dividing, and are done whole as the first half. */
    static const struct {
        void (*run)(struct step);
        bool divides;
    } kernels[OPERATION_COUNT] = {
        [OP_PIXELS] = {pixels, false},
        [OP_PRODUCT] = {product, true},
        [OP_CONVOLUTION] = {convolution, true},
        [OP_DEPTHWISE] = {depthwise, true},
        [OP_COLLAPSE] = {collapse, true},
        [OP_ROWS] = {rows, true},
        [OP_CONSTANT] = {constant, false},
        [OP_MAX_POOL] = {max_pool, true},
        [OP_ENLARGE] = {enlarge, false},
        [OP_ADD] = {add, false},
        [OP_SCALE] = {scale, false},
        [OP_SIGMOID] = {sigmoid, false},
        [OP_OUTPUT] = {output, false},
    };
    if (step->half == 0 || kernels[step->layer.operation].divides)
        kernels[step->layer.operation].run(*step);
}
