#include "tools/import/shortcut.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"

/* Dividing by a smaller pivot would magnify the rounding errors of the network's floats. */
static const double LEAST_PIVOT = 1e-3;

/* Marks x and the sums made from it. False if anything but a product uses one of them. */
static bool find_sums(const struct graph *graph, int opening, bool *is_sum)
{
    is_sum[opening] = true;
    for (int index = opening + 1; index < graph->node_count; index++) {
        const struct node *node = &graph->nodes[index];
        bool reads = node->layer.input != NO_LAYER && is_sum[node->layer.input];
        is_sum[index] = node->layer.other != NO_LAYER && is_sum[node->layer.other];
        if (((reads || is_sum[index]) && !node_is_pointwise(node)) ||
            (is_sum[index] && !node_is_linear(node)))
            return false;
    }
    return true;
}

/* Gauss-Jordan elimination on rows that hold a square matrix and then the identity. It is done
 * here because LAPACK's last digits, and so the weights file, would depend on the processor. */
static bool eliminate(double **rows, int size)
{
    for (int column = 0; column < size; column++) {
        for (int row = column + 1; row < size; row++)
            if (fabs(rows[row][column]) > fabs(rows[column][column])) {
                double *better = rows[row];
                rows[row] = rows[column];
                rows[column] = better;
            }
        double pivot = rows[column][column];
        if (fabs(pivot) < LEAST_PIVOT)
            return false;
        for (int at = column; at < 2 * size; at++)
            rows[column][at] /= pivot;
        for (int row = 0; row < size; row++) {
            double factor = row == column ? 0 : rows[row][column];
            for (int at = column; at < 2 * size; at++)
                rows[row][at] -= factor * rows[column][at];
        }
    }
    return true;
}

/* NULL if there is no safe one. */
static double *invert(const struct node *square)
{
    int size = square->depth;
    double **rows = allocate((size_t)size, sizeof *rows);
    double *cells = allocate((size_t)size * 2, (size_t)size * sizeof *cells);
    for (int row = 0; row < size; row++) {
        rows[row] = cells + row * 2 * size;
        for (int column = 0; column < size; column++)
            rows[row][column] = square->weights[row * size + column];
        rows[row][size + row] = 1;
    }
    double *inverse = NULL;
    if (eliminate(rows, size)) {
        inverse = allocate((size_t)size, (size_t)size * sizeof *inverse);
        for (int at = 0; at < size * size; at++)
            inverse[at] = rows[at / size][size + at % size];
    }
    free(cells);
    free(rows);
    return inverse;
}

/* Replaces a matrix of `size` rows by the inverse times it. */
static void divide(float **matrix, int columns, const double *inverse, int size)
{
    float *quotient = allocate((size_t)size, (size_t)columns * sizeof *quotient);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int at = 0; at < size; at++)
                sum += inverse[row * size + at] * (*matrix)[at * columns + column];
            quotient[row * columns + column] = (float)sum;
        }
    free(*matrix);
    *matrix = quotient;
}

bool shortcut_stage(struct graph *graph, int opening)
{
    const struct node *square = &graph->nodes[opening];
    bool is_sum[LAYER_LIMIT] = {0};
    if (!node_is_pointwise(square) || !node_is_linear(square) || square->layer.other != NO_LAYER ||
        square->depth != square->layer.channels || !find_sums(graph, opening, is_sum))
        return false;
    double *inverse = invert(square);
    if (!inverse)
        return false;

    for (int index = opening + 1; index < graph->node_count; index++) {
        struct node *node = &graph->nodes[index];
        if (node->layer.input != NO_LAYER && is_sum[node->layer.input])
            node_absorb(node, square);
        if (is_sum[index]) {
            divide(&node->weights, node->depth, inverse, square->depth);
            divide(&node->bias, 1, inverse, square->depth);
        }
    }
    free(inverse);
    return true;
}
