/* The small picture that an administrator's terminal shows. */
#pragma once

#include "image/image.h"
#include "wire/wire.h"

void preview_make(struct preview *preview, const struct image *frame,
                  const struct sighting *sighting);
