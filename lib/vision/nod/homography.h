/* How a plane appears in perspective. */
#pragma once

#include "vision/nod/grid.h"

/* Takes the column (x, y, 1) to a multiple of (x', y', 1). */
struct homography {
    float m[3][3];
};

struct homography homography_from_affine(struct affine affine);
struct point homography_apply(const struct homography *homography, struct point point);

/* `inner` first, then `outer`. */
struct homography homography_compose(struct homography outer, struct homography inner);
struct homography homography_invert(struct homography homography);

/* The one that takes the grid's points nearest to `places`. Those that stray count for less. */
struct homography homography_fit(const struct point places[GRID_POINTS],
                                 const float weights[GRID_POINTS]);
