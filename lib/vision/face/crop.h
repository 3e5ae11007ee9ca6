/* Cutting the networks' inputs out of a frame. A pose takes a point of a crop into the frame. */
#pragma once

#include "vision/image/image.h"

enum { ALIGNED_SIDE = 112 }; /* of the recogniser's input, in pixels */

/* The eyes, the tip of the nose and the mouth's corners; the image's left one first. */
enum { LANDMARK_COUNT = 5 };

struct point {
    float x, y;
};

/* Where the recogniser expects them. */
extern const struct point aligned_landmarks[LANDMARK_COUNT];

/* The turn, scale and shift of the aligned face that brings its landmarks nearest to these. */
struct affine pose_from_landmarks(const struct point *landmarks);

struct point pose_apply(struct affine pose, struct point point);
struct affine pose_invert(struct affine pose);

/* The pose of a crop that `inner` places within the crop of `outer`. */
struct affine pose_compose(struct affine outer, struct affine inner);

/* The frame's pixels to one of the crop's. */
float pose_scale(struct affine pose);

/* The pose of a crop that has `margin` more pixels on each side. */
struct affine pose_widen(struct affine pose, float margin);

/* An RGB square. `outside` is as for image_warp(). */
struct image crop_square(const struct image *frame, int side, struct affine pose, int outside);

/* Takes over an image and returns it with three channels. */
struct image crop_as_rgb(struct image crop);
