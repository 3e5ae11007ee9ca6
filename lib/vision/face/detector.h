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
    float rival; /* the width of the widest other face over this one's; 0 without one */
};

/* The largest and most central face in an RGB picture whose sides are multiples of 32. Without one,
 * `found` is zeroed. */
bool detect_in_crop(struct net *detector, const struct image *crop, struct detection *found);

/* The same in any frame, which it sees small and with a margin, so that tight photos work. It looks
 * closer at a `still` that shows no face or a tiny one, which takes up to 40 times as long. */
bool detect_in_frame(struct net *detector, const struct image *frame, bool still,
                     struct detection *found);
