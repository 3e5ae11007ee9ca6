#include "vision/face/tracker.h"

#include <stdlib.h>

#include "vision/face/crop.h"

enum { STEP = 4, PATCH_SIDE = ALIGNED_SIDE / STEP, USES_MAX = 4 };

/* In grey levels, on average: enough for a webcam's noise. */
enum { STILL_DIFFERENCE = 5 };

static struct image patch_at(const struct image *frame, struct affine pose)
{
    struct affine coarse = {STEP * pose.xx, STEP * pose.xy, pose.x0,
                            STEP * pose.yx, STEP * pose.yy, pose.y0};
    return crop_as_rgb(image_warp(frame, PATCH_SIDE, PATCH_SIDE, coarse, 0));
}

void tracker_remember(struct tracker *tracker, const struct image *frame, int turns,
                      const struct place *place)
{
    tracker_forget(tracker);
    *tracker = (struct tracker){*place, turns, patch_at(frame, place->pose), 0};
}

bool tracker_recall(struct tracker *tracker, const struct image *frame, int turns,
                    struct place *place)
{
    if (!tracker->patch.pixels || tracker->turns != turns || tracker->uses == USES_MAX)
        return false;
    struct image patch = patch_at(frame, tracker->place.pose);
    int count = PATCH_SIDE * PATCH_SIDE * 3, difference = 0;
    for (int i = 0; i < count; i++)
        difference += abs(patch.pixels[i] - tracker->patch.pixels[i]);
    image_free(&patch);
    if (difference > STILL_DIFFERENCE * count)
        return false;
    tracker->uses++;
    *place = tracker->place;
    return true;
}

void tracker_forget(struct tracker *tracker)
{
    image_free(&tracker->patch);
}
