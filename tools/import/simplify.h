/* Rewrites a graph so that it gives the same outputs sooner. */
#pragma once

#include "tools/import/graph.h"

void simplify(struct graph *graph);
