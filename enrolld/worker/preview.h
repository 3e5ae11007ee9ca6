/* The small picture that an administrator's terminal shows. */
#pragma once

#include "common/wire/wire.h"
#include "vision/image/image.h"

void preview_make(struct preview *preview, const struct image *frame,
                  const struct sighting *sighting);
