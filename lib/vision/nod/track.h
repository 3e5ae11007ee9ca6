/* A track: one face, followed through the frames of a video without a break. */
#pragma once

#include "core/sighting.h"
#include "vision/image/image.h"

struct track;

enum following {
    FOLLOWING_NOBODY, /* no face was being followed, or it is lost, or the picture was cut */
    FOLLOWING_UNLIT,  /* passed over: the frame is much darker, as between an emitter's flashes */
    FOLLOWING_FACE,
};

struct track *track_new(void);
void track_free(struct track *track);

/* Forgets the face. */
void track_end(struct track *track);

/* Takes each frame in turn, grey or RGB. */
enum following track_follow(struct track *track, const struct image *frame);

/* Whether the face being followed is the one here. Poses take the aligned face into the frame. */
bool track_is_at(const struct track *track, struct affine pose);

/* Tells where a face was found in the last frame. If none is being followed, this one now is. */
void track_anchor(struct track *track, const struct image *frame, struct affine pose);

/* Sets the sighting's depth and travel, as of the last frame, for a face with its cover. */
void track_measure(struct track *track, struct sighting *sighting);
