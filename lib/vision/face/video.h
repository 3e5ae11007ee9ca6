/* What the face finder remembers between the frames of a video: which face it is following, and
 * when that was last described.
 *
 * While a nod is awaited, most frames are only followed. Which ones are described depends on the
 * frames alone, never on whom they show. */
#pragma once

#include "vision/nod/track.h"

/* Zeroed, it has seen no frame. */
struct video {
    struct track *track;
    enum following following;
    uint32_t last_number;
    /* From the last description of the track's face. */
    uint32_t number, cover, turns;
    struct box box;
    float depth, travel; /* in the frame in hand */
    int owed;            /* descriptions to make without a pause */
    int undescribed;     /* frames since the last was described */
};

void video_free(struct video *video);

/* Follows the face into a new frame. Returns whether the frame is to be described: if not,
 * the sighting is complete but for its matcher. */
bool video_follow(struct video *video, const struct image *frame, bool nod,
                  struct sighting *sighting);

/* The track number for a face found in that frame: a new one, unless it is the face being followed.
 * The pose takes the aligned face into the frame as it came. */
uint32_t video_track_number(struct video *video, struct affine pose);

/* Takes in the description of that face, and adds to it the depth. */
void video_note(struct video *video, const struct image *frame, struct affine pose, bool nod,
                struct sighting *sighting);
