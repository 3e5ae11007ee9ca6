/* Improving a face's pose by showing the detector a crop of the face alone. */
#pragma once

#include "vision/face/detector.h"

/* The landmarks are better on a face that is upright and of the size that the detector likes.
 * Returns the detector's score; at 0 the pose is left as it was. */
float alignment_refine(struct net *detector, const struct image *frame, struct affine *pose);

/* A pose for the face's mirror image, found afresh so that its errors are its own. */
struct affine alignment_mirrored(struct net *detector, const struct image *frame,
                                 struct affine pose);
