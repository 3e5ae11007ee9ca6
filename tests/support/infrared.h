/* What an infrared camera might deliver, made from a colour photo. The caller frees the images,
 * which are RGB and colourless. */
#pragma once

#include "vision/image/image.h"

/* With the emitter on: a mean of 123. */
struct image infrared_lit(const struct image *photo);

/* With it off, by daylight: a mean of 22 to 30, noisy and lit from one side. */
struct image infrared_unlit(const struct image *photo, uint64_t seed);
