/* The light, sharpness and noise of an aligned face, measured between its brows and its chin. */
#pragma once

#include "core/sighting.h"
#include "vision/image/image.h"

/* Whether it is too dark to be worth scoring. */
bool quality_is_dark(const struct image *aligned);

/* Whether a face with this pose has too few of the frame's pixels to be a sample. */
bool quality_is_small(struct affine pose);

/* Why it is unfit to enrol, or FLAW_NONE. A bad look lets in strangers whose frames are as bad. */
enum flaw quality_flaw(const struct image *aligned);
