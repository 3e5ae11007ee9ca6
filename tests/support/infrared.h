/* What an infrared camera might deliver, made from a colour photo. The caller frees the images,
 * which are RGB. */
#pragma once

#include "vision/image/image.h"

/* A gt person's photo, counting from 1. */
struct image load_gt(const char *person, int number);

/* With the emitter on: a mean of 123. */
struct image infrared_lit(const struct image *photo);

/* With it off, by daylight: a mean of 22 to 30, noisy and lit from one side. */
struct image infrared_unlit(const struct image *photo, uint64_t seed);
