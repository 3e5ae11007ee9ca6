/* Spares the search for a face that has not moved since an earlier frame of a video. */
#pragma once

#include "vision/face/describer.h"

/* Zeroed, it remembers nothing. */
struct tracker {
    struct place place; /* as find() gave it */
    int turns;
    struct image patch; /* what the frame showed there */
    int uses;
};

void tracker_remember(struct tracker *tracker, const struct image *frame, int turns,
                      const struct place *place);

/* The remembered place, if the frame still looks the same there. After a few frames it fails
 * anyway, so that a still face on the wall cannot hide one that has come nearer. */
bool tracker_recall(struct tracker *tracker, const struct image *frame, int turns,
                    struct place *place);

void tracker_forget(struct tracker *tracker);
