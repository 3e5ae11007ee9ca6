/* The papers' synthetic occlusions. */
#pragma once

#include "common/base/random.h"
#include "core/sighting.h"
#include "vision/image/image.h"

enum occlusion {
    OCCLUSION_BLACK, /* the first four are a block of the area's shape, at a random place */
    OCCLUSION_WHITE,
    OCCLUSION_COLOUR,
    OCCLUSION_TEXTURE,
    OCCLUSION_PIXELS, /* random pixels take random levels */
    OCCLUSION_SALT_PEPPER,
    OCCLUSION_COUNT
};

extern const char *const occlusion_names[OCCLUSION_COUNT];

/* Covers 0 to 100 percent of `area`, which may reach beyond the image. With the same random numbers
 * a block covers the same part of an area of any size. */
void occlude(struct image *image, struct box area, enum occlusion occlusion, int percent,
             struct random random);
