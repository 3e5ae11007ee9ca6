/* The paper's front end: from a photo to the face that an identifier takes. */
#pragma once

#include "eval/papers/classic.h"
#include "vision/cascade/pose.h"

/* How much of a located face is cropped, each way from its centre. */
#define FRONT_REACH 0.9F

/* For a photo that is already cropped to the face: only converts and resizes. */
struct image front_resize(const struct image *photo, const struct classic_options *options);

/* Crops, converts, resizes, and blacks out the corners beyond an ellipse. */
struct image front_crop(const struct image *photo, struct pose pose,
                        const struct classic_options *options);
