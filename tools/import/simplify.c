#include "tools/import/simplify.h"

#include <sys/param.h>

/* With fewer channels than this on either side, OpenBLAS spends longer copying its operands into
 * shape than our own kernel spends on the whole product. */
enum { LARGE_CHANNELS = 128 };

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
        struct layer *filter = &graph->nodes[later].layer;
        if (filter->operation == OP_CONVOLUTION && count_readers(graph, later) == 1) {
            filter->other = MIN(sum->input, sum->other);
            remove_node(graph, index, later);
        }
    }
}

static void choose_products(struct graph *graph)
{
    for (int index = 0; index < graph->node_count; index++) {
        struct node *node = &graph->nodes[index];
        if (node->layer.operation == OP_CONVOLUTION && node->layer.kernel == 1 &&
            MIN(node->depth, node->layer.channels) >= LARGE_CHANNELS)
            node->layer.operation = OP_PRODUCT;
    }
}

void simplify(struct graph *graph)
{
    fuse_additions(graph);
    choose_products(graph);
}
