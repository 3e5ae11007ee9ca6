#include "tools/import/simplify.h"

#include <sys/param.h>

/* With fewer input channels, rounding them to integers costs more than it saves. */
enum { PRODUCT_LEAST_DEPTH = 32 };

static int count_readers(const struct graph *graph, int node)
{
    int readers = 0;
    for (int index = node + 1; index < graph->node_count; index++) {
        const struct layer *layer = &graph->nodes[index].layer;
        readers += (layer->input == node) + (layer->other == node);
    }
    return readers;
}

static int renumbered(int node, int removed, int heir)
{
    return node == removed ? heir : node - (node > removed);
}

/* Its readers read `heir`, an earlier node, instead. */
static void remove_node(struct graph *graph, int removed, int heir)
{
    graph->node_count--;
    for (int index = removed; index < graph->node_count; index++) {
        graph->nodes[index] = graph->nodes[index + 1];
        struct layer *layer = &graph->nodes[index].layer;
        layer->input = renumbered(layer->input, removed, heir);
        layer->other = renumbered(layer->other, removed, heir);
    }
}

/* A convolution can add an earlier result as it writes its own. */
static void fuse_additions(struct graph *graph)
{
    for (int index = graph->node_count - 1; index >= 0; index--) {
        const struct layer *sum = &graph->nodes[index].layer;
        if (sum->operation != OP_ADD)
            continue;
        int later = MAX(sum->input, sum->other);
        struct node *filter = &graph->nodes[later];
        if (node_is_pointwise(filter) && node_is_linear(filter) &&
            filter->layer.other == NO_LAYER && count_readers(graph, later) == 1) {
            filter->layer.other = MIN(sum->input, sum->other);
            remove_node(graph, index, later);
        }
    }
}

/* Two products in a row, with nothing between them, are one. */
static void merge_products(struct graph *graph)
{
    for (int index = graph->node_count - 1; index > 0; index--) {
        struct node *node = &graph->nodes[index];
        const struct node *before = node - 1;
        if (node->layer.input == index - 1 && node_is_pointwise(node) &&
            node_is_pointwise(before) && node_is_linear(before) &&
            before->layer.other == NO_LAYER && count_readers(graph, index - 1) == 1 &&
            node->layer.channels <= before->layer.channels) {
            node_absorb(node, before);
            remove_node(graph, index - 1, before->layer.input);
        }
    }
}

static void choose_products(struct graph *graph)
{
    for (int index = 0; index < graph->node_count; index++) {
        struct node *node = &graph->nodes[index];
        if (node_is_pointwise(node) && node->depth >= PRODUCT_LEAST_DEPTH)
            node->layer.operation = OP_PRODUCT;
    }
}

void simplify(struct graph *graph)
{
    fuse_additions(graph);
    merge_products(graph);
    choose_products(graph);
}
