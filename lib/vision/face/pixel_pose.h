/* The pixel matcher's alignment. Linear gauges read the cells of a small crop, and say how to move
 * the pose, or what the crop shows. `make tables` learns them. */
#pragma once

#include "core/sighting.h"
#include "vision/cascade/pose.h"
#include "vision/face/pixel_cells.h"

enum {
    GLIMPSE_SIDE = 48,
    GLIMPSE_VALUES = GLIMPSE_SIDE * GLIMPSE_SIDE / (CELL_SIDE * CELL_SIDE) * CELL_DIRECTIONS,
    ALIGN_STAGES = 4,
    MOVE_VALUES = 4, /* a shift of the centre, then a change of the axis, in units of the axis */
};

/* Each reads about 1 for yes and 0 for no. */
enum trait { TRAIT_FACE, TRAIT_MASK, TRAIT_SUNGLASSES, TRAIT_COUNT };

struct gauge {
    float scale, offset;
    int16_t weights[GLIMPSE_VALUES];
};

struct pixel_gauges {
    struct gauge moves[ALIGN_STAGES][MOVE_VALUES];
    struct gauge traits[TRAIT_COUNT];
    struct box box; /* where the network detector's box lies, in the face's own coordinates */
};

/* Grey crops of a grey or RGB frame: one for the gauges, and one for pixel_values(). */
struct image pixel_glimpse(const struct image *frame, struct pose pose);
struct image pixel_face(const struct image *frame, struct pose pose);

/* Reads `count` gauges from the cells of a glimpse. */
void gauges_read(const struct gauge *gauges, int count, const float *cells, float *readings);

struct pose pose_moved(struct pose pose, const float *move);

/* From the cascades' rough pose to a steady one. */
struct pose pixel_align(const struct pixel_gauges *gauges, const struct image *frame,
                        struct pose pose);

void pixel_traits(const struct pixel_gauges *gauges, const struct image *frame, struct pose pose,
                  float *traits);

/* To and from the pose of the network matcher's aligned face. */
struct affine pose_as_affine(struct pose pose);
struct pose pose_from_affine(struct affine affine);
