#include "vision/face/alignment.h"

enum { CROP_MARGIN = 24, CROP_SIDE = ALIGNED_SIDE + 2 * CROP_MARGIN };

/* A masked face that is turned aside comes out too large, since its eyes set the scale. So the
 * mirrored search takes in more of the frame, and its result a little more. */
static const float search_zoom = 1.3F, result_zoom = 1.06F;

/* About the point between the eyes. A negative factor across also mirrors. */
static struct affine zoom_out(struct affine pose, float across, float down)
{
    struct point eyes = {(aligned_landmarks[0].x + aligned_landmarks[1].x) / 2,
                         (aligned_landmarks[0].y + aligned_landmarks[1].y) / 2};
    return pose_compose(
        pose, (struct affine){across, 0, eyes.x * (1 - across), 0, down, eyes.y * (1 - down)});
}

float alignment_refine(struct net *detector, const struct image *frame, struct affine *pose)
{
    struct affine wide = pose_widen(*pose, CROP_MARGIN);
    struct image crop = crop_square(frame, CROP_SIDE, wide, DETECTOR_GREY);
    struct detection found;
    if (detect_in_crop(detector, &crop, &found))
        *pose = pose_compose(wide, pose_from_landmarks(found.landmarks));
    image_free(&crop);
    return found.score;
}

struct affine alignment_mirrored(struct net *detector, const struct image *frame,
                                 struct affine pose)
{
    struct affine found = zoom_out(pose, -search_zoom, search_zoom);
    return alignment_refine(detector, frame, &found) > 0
               ? zoom_out(found, result_zoom, result_zoom)
               : zoom_out(pose, -result_zoom, result_zoom);
}
