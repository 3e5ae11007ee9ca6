/* Follows the patches of a face from one frame, the key, through the frames after it.
 *
 * Each patch is followed from frame to frame and then matched to the key again, so that nothing
 * drifts. The pose keeps the view on the face, which leaves a flat picture motionless in it. */
#pragma once

#include "vision/nod/parallax.h"
#include "vision/nod/patch.h"

/* The face in the last frame that was followed. */
struct position {
    struct homography pose; /* from the grid's coordinates into the frame */
    struct view view;
    struct thumbnail thumbnail;
    struct point places[GRID_POINTS];
    float trust[GRID_POINTS]; /* 0 for a patch that is lost, up to 1 */
    float found;              /* the share of patches that are not lost */
    float likeness; /* the patches' mean correlation with the frame before, but for the eyes, which
                       blink */
    struct point step; /* how far the face has moved since the frame before */
    struct point turn; /* since the key, in degrees along each axis */
    float turn_step;   /* by how many degrees that has changed since the frame before */
};

struct key_frame {
    bool noisy;
    struct patch patches[GRID_POINTS];
    struct homography pose;
    int age; /* in frames */
    struct position now;
};

/* Frames are grey. `noisy` is as for view_take(). */
void key_frame_take(struct key_frame *key, const struct image *grey, struct homography pose,
                    bool noisy);

/* False, with nothing changed, if too few of the patches are found. */
bool key_frame_follow(struct key_frame *key, const struct image *grey);

/* The patches' motion in the view since the key. */
struct flow key_frame_flow(const struct key_frame *key);

/* How far the face has moved across the frame since the key, in the key's coordinates. */
struct point key_frame_travel(const struct key_frame *key);

/* How much the face has grown, shrunk or been squeezed since the key, as a share of its size. */
float key_frame_strain(const struct key_frame *key);
