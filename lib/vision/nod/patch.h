/* Finding a small square of one view again in another, by Lucas and Kanade's method. */
#pragma once

#include "vision/nod/view.h"

enum { PATCH_SIDE = 12, PATCH_AREA = PATCH_SIDE * PATCH_SIDE };

enum view_scale { SCALE_FULL = 1, SCALE_HALF = 2 };

struct patch {
    enum view_scale scale;
    float values[PATCH_AREA], slopes_x[PATCH_AREA], slopes_y[PATCH_AREA];
    float xx, xy, yy; /* the mean products of the slopes */
};

/* Places are in the grid's coordinates, and are those of a patch's middle. */
void patch_cut(struct patch *patch, const struct view *view, enum view_scale scale,
               struct point place);

/* The place near `guess` where the view is most like the patch. */
struct point patch_find(const struct patch *patch, const struct view *view, struct point guess);

/* From -1 to 1. */
float patch_correlation(const struct patch *patch, const struct view *view, struct point place);

/* How well the patch shows motion along x and along y, each from 0 to 1. An edge says nothing of
 * motion along itself. */
struct point patch_precision(const struct patch *patch);
