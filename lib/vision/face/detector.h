/* Finding a face with YuNet. */
#pragma once

#include "core/sighting.h"
#include "vision/face/crop.h"
#include "vision/net/net.h"

enum { DETECTOR_GREY = 110 }; /* what it is shown beyond a frame's edge */

struct detection {
    struct box box;
    struct point landmarks[LANDMARK_COUNT];
    float score;
};

/* The largest and most central face in an RGB picture whose sides are multiples of 32. Without one,
 * `found` is zeroed. */
bool detect_in_crop(struct net *detector, const struct image *crop, struct detection *found);

/* The same in any frame, which it sees small and with a margin, so that tight photos work. */
bool detect_in_frame(struct net *detector, const struct image *frame, struct detection *found);
