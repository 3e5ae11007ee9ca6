#include "vision/face/pixel_pose.h"

/* In the face's own coordinates. The face's crop lies higher, where a mask hides less of it. */
static const float crop_reach = 0.75F, glimpse_rise = 0.1F, face_rise = 0.2F;

/* The pose of a face in the network matcher's aligned picture of it. */
static const struct pose in_aligned_face = {56 + 68 * I, 48};

static struct image grey_crop(const struct image *frame, struct pose pose, float rise, int side)
{
    struct image crop = pose_crop(frame, pose, -rise * I, crop_reach, side);
    struct image grey = image_convert(&crop, 1);
    image_free(&crop);
    return grey;
}

struct image pixel_glimpse(const struct image *frame, struct pose pose)
{
    return grey_crop(frame, pose, glimpse_rise, GLIMPSE_SIDE);
}

struct image pixel_face(const struct image *frame, struct pose pose)
{
    return grey_crop(frame, pose, face_rise, PIXEL_FACE_SIDE);
}

void gauges_read(const struct gauge *gauges, int count, const float *cells, float *readings)
{
    for (int i = 0; i < count; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < GLIMPSE_VALUES; j++)
            sum += (float)gauges[i].weights[j] * cells[j];
        readings[i] = gauges[i].scale * sum + gauges[i].offset;
    }
}

static void read_at(const struct gauge *gauges, int count, const struct image *frame,
                    struct pose pose, float *readings)
{
    float cells[GLIMPSE_VALUES];
    struct image glimpse = pixel_glimpse(frame, pose);
    pixel_cells(&glimpse, cells);
    gauges_read(gauges, count, cells, readings);
    image_free(&glimpse);
}

struct pose pose_moved(struct pose pose, const float *move)
{
    return (struct pose){pose_point(pose, move[0] + move[1] * I),
                         pose.axis * (1 + move[2] + move[3] * I)};
}

struct pose pixel_align(const struct pixel_gauges *gauges, const struct image *frame,
                        struct pose pose)
{
    for (int stage = 0; stage < ALIGN_STAGES; stage++) {
        float move[MOVE_VALUES];
        read_at(gauges->moves[stage], MOVE_VALUES, frame, pose, move);
        pose = pose_moved(pose, move);
    }
    return pose;
}

void pixel_traits(const struct pixel_gauges *gauges, const struct image *frame, struct pose pose,
                  float *traits)
{
    read_at(gauges->traits, TRAIT_COUNT, frame, pose, traits);
}

struct affine pose_as_affine(struct pose pose)
{
    float complex step = pose.axis / in_aligned_face.axis;
    float complex origin = pose.centre - step * in_aligned_face.centre;
    return (struct affine){crealf(step), -cimagf(step), crealf(origin),
                           cimagf(step), crealf(step),  cimagf(origin)};
}

struct pose pose_from_affine(struct affine affine)
{
    float complex step = affine.xx + affine.yx * I;
    return (struct pose){affine.x0 + affine.y0 * I + step * in_aligned_face.centre,
                         step * in_aligned_face.axis};
}
