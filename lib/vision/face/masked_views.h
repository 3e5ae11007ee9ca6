/* A masked face, described from several crops. Three of its five landmarks are guesses, so any one
 * alignment may be poor. */
#pragma once

#include "vision/face/recogniser.h"

/* `features` are those of the crop at `pose`, brightened by `gain`. Blends in further crops, each
 * aligned afresh on the mirror image of the last. One that the recogniser makes more of counts for
 * more, and the best usable one alone gives the bands. */
void masked_views_add(struct net *detector, struct net *recogniser, const struct image *frame,
                      struct affine pose, float gain, struct features *features);
