/* The input of the photo check's networks: a face in its surroundings. */
#pragma once

#include "core/sighting.h"
#include "vision/image/image.h"

/* An RGB square that reaches over `reach` times the face's box. The networks would take a warm cast
 * for life, and blur or noise for a print, so these are evened out. */
struct image photo_crop(const struct image *frame, struct box face, float reach);
