/* A network as the readers build it, whatever format it came in. The readers see only files whose
 * hashes were checked, so anything unexpected ends the program. */
#pragma once

#include <err.h>

#include "common/base/cursor.h"
#include "vision/net/weights.h"

#define REQUIRE(condition) ((condition) ? (void)0 : errx(1, "unsupported network: %s", #condition))

enum { NAME_LIMIT = 1024 };

struct node {
    struct layer layer;
    int depth;            /* weights for each channel */
    float *weights;       /* [channel][kernel row][kernel column][input channel] */
    float *bias, *slopes; /* for each channel */
};

struct graph {
    int least_side, greatest_side;
    bool bgr;
    struct node nodes[LAYER_LIMIT];
    int node_count;
    struct {
        const char *text;
        int node;
    } names[NAME_LIMIT];
    int name_count;
};

struct filter {
    enum operation operation; /* one that has weights */
    int channels, kernel, stride;
    const float *weights; /* [channel][input channel][kernel row][kernel column] */
    const float *bias;    /* may be NULL */
};

void graph_clear(struct graph *graph);

/* The makers' names for results. A node may have several. */
void graph_name(struct graph *graph, const char *name, int node);
int graph_find(const struct graph *graph, const char *name);

/* These add a node and return its place. */
int graph_pixels(struct graph *graph, float gain, float offset);
int graph_constant(struct graph *graph, int channels, const float *values);
int graph_filter(struct graph *graph, int input, struct filter filter);
int graph_apply(struct graph *graph, enum operation operation, int input, int other);

/* These fold what follows a filter into it. No slopes means ReLU. */
void graph_rescale(struct graph *graph, int node, int channel, double gain, double offset);
void graph_activate(struct graph *graph, int node, const float *slopes);

bool node_is_pointwise(const struct node *node);
bool node_is_linear(const struct node *node);

/* Makes a pointwise node do the work of `earlier`, a linear pointwise one, before its own. */
void node_absorb(struct node *node, const struct node *earlier);

/* A copy of bytes as a string. Like the next, it lasts until the program ends. */
char *text_of(struct cursor bytes);

/* A copy of the next `count` floats. */
float *take_floats(struct cursor *cursor, int count);
