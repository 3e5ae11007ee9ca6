/* Lays a graph out as a weights file. */
#pragma once

#include "tools/import/graph.h"

/* The caller writes the label, and frees the result.
 * The same graph always gives the same bytes. */
void *pack(const struct graph *graph, const uint8_t hash[NET_HASH_SIZE], size_t *size);
