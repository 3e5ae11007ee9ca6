/* Saves one product in each stage of a residual network.
 *
 * A stage opens with a linear product x = Pd + b. Blocks then read x through products, and add
 * their results to it. If P is square, d can be carried in the place of x: what read x through E
 * reads d through EP, and what added y to x adds y divided by P to d. The outputs are the same,
 * and the product by P is never computed. */
#pragma once

#include "tools/import/graph.h"

/* If this is true, nothing needs the node any more: its readers must read its input instead. */
bool shortcut_stage(struct graph *graph, int opening);
