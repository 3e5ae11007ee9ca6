/* Scenes that are put together from several pictures. */
#pragma once

#include "tools/render/moving.h"

/* A screen that cuts or fades from each still to the next, with their eyes in one place. It is held
 * still or waved, at random. */
void render_slides(const struct still *stills, size_t count, bool fade, int rate,
                   struct recorder *recorder);

enum decoy {
    DECOY_BESIDE, /* at the side of the head, a little larger or smaller than it */
    DECOY_CUT,    /* in the head's place until, or from, a moment */
    DECOY_SLID,   /* the same, but slid away from the head, or over it */
    DECOY_WORN,   /* cut out and fixed to the head */
};

/* One person's photo in the frames of another's moving head. */
void render_decoy(const struct still *photo, const struct still *frames, size_t count,
                  enum decoy decoy, struct recorder *recorder);
