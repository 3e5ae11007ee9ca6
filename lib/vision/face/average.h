/* The mean of a few frames of one face, which has less noise than any of them. */
#pragma once

#include "vision/face/crop.h"

enum {
    AVERAGE_FRAMES = 3,
    AVERAGE_MARGIN = 24, /* pixels around the aligned face */
    AVERAGE_SIDE = ALIGNED_SIDE + 2 * AVERAGE_MARGIN,
};

/* Zeroed, it is empty. */
struct average {
    uint32_t track;
    int count;
    struct affine pose; /* of the face in the last frame, matched to the first */
    float first[AVERAGE_SIDE * AVERAGE_SIDE / 4]; /* the first frame: grey, smooth and half size */
    float sums[AVERAGE_SIDE * AVERAGE_SIDE][3], weights[AVERAGE_SIDE * AVERAGE_SIDE];
};

/* Lays the face over the earlier ones, and leaves out the parts of it that differ from the first by
 * more than noise explains. A face of another track starts the average afresh. `noise` is the
 * aligned face's, in grey levels. Returns whether the average is complete. */
bool average_add(struct average *average, const struct image *frame, struct affine pose,
                 uint32_t track, float noise);

/* The RGB picture, times `gain`. This empties the average, so no frame counts twice. */
struct image average_take(struct average *average, float gain);
