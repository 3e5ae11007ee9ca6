/* From the many windows that fire around a face to one detection. */
#pragma once

#include "vision/cascade/cascade.h"

/* Replaces the windows with the means of their clusters, and returns how many. Clusters with too
 * few votes are dropped, and so are those that lie inside a better one. */
size_t windows_group(struct detection *windows, size_t count, int least_votes);
