#include "vision/face/crop.h"

#include <complex.h>
#include <math.h>

/* From here on, bilinear samples would skip pixels of the frame and keep all of their noise. */
static const float scale_to_average = 2;
static const float samples_max = 8; /* across one pixel of a crop */

const struct point aligned_landmarks[LANDMARK_COUNT] = {
    {38.2946F, 51.6963F}, {73.5318F, 51.5014F}, {56.0252F, 71.7366F},
    {41.5493F, 92.3655F}, {70.7299F, 92.2041F},
};

static float complex as_complex(struct point point)
{
    return point.x + point.y * I;
}

/* Between complex numbers a similarity is a line, seen = slope * aligned + shift. */
struct affine pose_from_landmarks(const struct point *landmarks)
{
    /* The eyes count most: behind a mask the other three are the detector's guess. */
    static const float trust[LANDMARK_COUNT] = {4 / 11.0F, 4 / 11.0F, 1 / 11.0F, 1 / 11.0F,
                                                1 / 11.0F};
    float complex aligned_mean = 0, seen_mean = 0, covariance = 0;
    float variance = 0;
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        aligned_mean += trust[i] * as_complex(aligned_landmarks[i]);
        seen_mean += trust[i] * as_complex(landmarks[i]);
    }
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        float complex aligned = as_complex(aligned_landmarks[i]) - aligned_mean;
        covariance += trust[i] * conjf(aligned) * (as_complex(landmarks[i]) - seen_mean);
        variance += trust[i] * crealf(conjf(aligned) * aligned);
    }
    float complex slope = covariance / variance, shift = seen_mean - slope * aligned_mean;
    return (struct affine){crealf(slope), -cimagf(slope), crealf(shift),
                           cimagf(slope), crealf(slope),  cimagf(shift)};
}

struct point pose_apply(struct affine pose, struct point point)
{
    return (struct point){pose.xx * point.x + pose.xy * point.y + pose.x0,
                          pose.yx * point.x + pose.yy * point.y + pose.y0};
}

struct affine pose_compose(struct affine outer, struct affine inner)
{
    struct point origin = pose_apply(outer, (struct point){inner.x0, inner.y0});
    return (struct affine){outer.xx * inner.xx + outer.xy * inner.yx,
                           outer.xx * inner.xy + outer.xy * inner.yy,
                           origin.x,
                           outer.yx * inner.xx + outer.yy * inner.yx,
                           outer.yx * inner.xy + outer.yy * inner.yy,
                           origin.y};
}

static struct affine starting_at(struct affine pose, struct point origin)
{
    struct point start = pose_apply(pose, origin);
    pose.x0 = start.x;
    pose.y0 = start.y;
    return pose;
}

struct affine pose_invert(struct affine pose)
{
    float area = pose.xx * pose.yy - pose.xy * pose.yx;
    struct affine back = {pose.yy / area, -pose.xy / area, 0, -pose.yx / area, pose.xx / area, 0};
    return starting_at(back, (struct point){-pose.x0, -pose.y0});
}

float pose_scale(struct affine pose)
{
    return hypotf(pose.xx, pose.yx);
}

struct affine pose_widen(struct affine pose, float margin)
{
    return starting_at(pose, (struct point){-margin, -margin});
}

struct image crop_square(const struct image *frame, int side, struct affine pose, int outside)
{
    if (pose_scale(pose) < scale_to_average)
        return crop_as_rgb(image_warp(frame, side, side, pose, outside));
    float samples = floorf(fminf(fmaxf(pose_scale(pose) / scale_to_average, 2), samples_max));
    struct affine fine = pose_widen(pose, (1 - 1 / samples) / 2);
    fine = (struct affine){fine.xx / samples, fine.xy / samples, fine.x0,
                           fine.yx / samples, fine.yy / samples, fine.y0};
    struct image large = image_warp(frame, (int)samples * side, (int)samples * side, fine, outside);
    struct image crop = image_resize(&large, side, side);
    image_free(&large);
    return crop_as_rgb(crop);
}

struct image crop_as_rgb(struct image crop)
{
    if (crop.channels == 3)
        return crop;
    struct image rgb = image_convert(&crop, 3);
    image_free(&crop);
    return rgb;
}
