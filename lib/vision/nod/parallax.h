/* Tells the motion of a face from that of a sheet of paper.
 *
 * Paper bends only about straight lines, which are parallel or fan out from a point. For each such
 * family of lines, the patches' motion is fitted as a tilted sheet, plus a bend about those lines,
 * plus the depth of an average face times a turn. A head needs the last term under every family. */
#pragma once

#include "vision/nod/grid.h"

/* How far each patch has moved, in eye distances, and how far each axis of that is trusted. */
struct flow {
    struct point motion[GRID_POINTS], weight[GRID_POINTS];
};

struct parallax {
    float degrees; /* of the turn, under the family that leaves least of it */
    /* The square of that turn, times the least correlation between what a bend leaves of the motion
     * and of a face's depth, times the share of the motion out of the plane that no bend explains.
     */
    float score;
};

struct parallax parallax_measure(const struct flow *flow);

/* In degrees along each axis: the turn that explains most of what a tilt alone leaves. */
struct point parallax_turn(const struct flow *flow);
