/* The light, sharpness and noise of an aligned face, measured between its brows and its chin. */
#pragma once

#include "vision/face/describer.h"
#include "vision/image/light.h"

struct light quality_light(const struct image *aligned);

/* Whether it is too dark to be worth scoring. */
bool quality_is_dark(struct light light);

/* Whether it is so noisy that a few frames should be averaged. */
bool quality_is_noisy(struct light light);

/* The gain that gives a dim face ordinary light; exactly 1 for any other. */
float quality_gain(struct light light);

/* Whether the face is seen from so far aside that its eyes draw together. */
bool quality_is_profile(const struct place *place);

/* Why a face is unfit to enrol, or FLAW_NONE. A bad look lets in strangers whose frames are as bad.
 * A masked face is judged by what shows above the mask. */
enum flaw quality_flaw(const struct image *aligned, const struct place *place, enum cover cover);
