/* The places on a face at which patches are followed. */
#pragma once

#include "vision/face/crop.h"

enum { GRID_POINTS = 106 };

/* In eye distances from between the eyes, with y downwards. They reach from the forehead to
 * the mouth, a sixth of an eye distance apart. */
struct point grid_point(int index);

/* Takes such a place into the aligned face. */
struct affine grid_to_aligned(void);

/* Whether the patch there shows part of an eye. */
bool grid_is_on_eye(struct point place);
