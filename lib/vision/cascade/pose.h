/* Where a face lies in a picture. */
#pragma once

#include <complex.h>

#include "vision/image/image.h"

/* Points are complex numbers, x + iy. The point u of the face lies at the pixel centre + axis * u.
 * The eyes are near u = -0.37 - 0.34i and 0.37 - 0.34i, and the mouth is near 0.5i. */
struct pose {
    float complex centre, axis;
};

float complex pose_point(struct pose pose, float complex point);

/* The square of the face that reaches `reach` each way from `middle`, upright, as `side` pixels.
 * It is sampled finely and averaged down, and the picture's edge is repeated. */
struct image pose_crop(const struct image *image, struct pose pose, float complex middle,
                       float reach, int side);
