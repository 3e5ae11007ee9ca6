/* Picture files: JPEG, PNG, PGM and PPM, told apart by their content. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "image/image.h"

enum {
    IMAGE_FULL_SIZE = 0,
    IMAGE_FRAME_SIDE = 960, /* an `enough_side` that loses nothing a matcher would use */
};

/* Decodes a picture, upright by its EXIF tag. A large one may come out smaller, but not with its
 * longer side under `enough_side`. The caller frees the image. */
bool image_decode(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                  struct error *error);
bool image_read(int fd, int enough_side, struct image *image, struct error *error);

/* Errors of these two name the file. */
bool image_load(const char *path, int enough_side, struct image *image, struct error *error);
bool image_save_png(const char *path, const struct image *image, struct error *error);
