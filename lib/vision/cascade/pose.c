#include "vision/cascade/pose.h"

#include <math.h>

enum { SAMPLES_MIN = 2, SAMPLES_MAX = 6 }; /* along a pixel of the crop */

float complex pose_point(struct pose pose, float complex point)
{
    return pose.centre + pose.axis * point;
}

struct image pose_crop(const struct image *image, struct pose pose, float complex middle,
                       float reach, int side)
{
    float shrinking = cabsf(pose.axis) * 2 * reach / (float)side;
    int fine_side = side * (int)fminf(fmaxf(shrinking, SAMPLES_MIN), SAMPLES_MAX);
    float complex step = pose.axis * (2 * reach / (float)fine_side);
    float complex origin = pose_point(pose, middle) - step * (1 + I) * (float)(fine_side - 1) / 2;
    struct affine source = {crealf(step), -cimagf(step), crealf(origin),
                            cimagf(step), crealf(step),  cimagf(origin)};
    struct image fine = image_warp(image, fine_side, fine_side, source, IMAGE_REPEAT_EDGE);
    struct image crop = image_resize(&fine, side, side);
    image_free(&fine);
    return crop;
}
