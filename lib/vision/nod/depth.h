/* What a key frame and the frames since show of a head's depth and motion. */
#pragma once

#include "core/sighting.h"
#include "vision/nod/key_frame.h"

/* As in a sighting. */
struct depth {
    float score, travel;
};

enum { DEPTH_FRAMES = 3 };

/* The scores of the last frames, newest first. It starts as zeros with each key frame. */
struct depth_history {
    enum cover cover;
    float scores[DEPTH_FRAMES];
};

/* Call it once for each frame that is followed. The score is the mean of the last frames' scores
 * without the highest, since blur and glare give paper a lucky frame now and then. */
struct depth depth_measure(const struct key_frame *key, enum cover cover,
                           struct depth_history *history);
