/* Picture files: JPEG, PNG, PGM and PPM, told apart by their content. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "vision/image/image.h"

enum {
    IMAGE_FULL_SIZE = 0,
    IMAGE_FRAME_SIDE = 960, /* an `enough_side` that loses nothing a matcher would use */
};

/* Larger pictures are refused before they are decoded. Within these limits, decoding down to
 * IMAGE_FRAME_SIDE takes less than 700 MB of address space. */
enum { IMAGE_MEGAPIXELS_MAX = 128, IMAGE_SIDE_MAX = 32768, IMAGE_FILE_BYTES_MAX = 256000000 };

/* Decodes a picture, upright by its EXIF tag. A large one may come out smaller, but not with its
 * longer side under `enough_side`. What is transparent comes out white. The caller frees the
 * image; after a failure it is zeroed. */
bool image_decode(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                  struct error *error);
bool image_read(int fd, int enough_side, struct image *image, struct error *error);

/* Errors of these two name the file. */
bool image_load(const char *path, int enough_side, struct image *image, struct error *error);
bool image_save_png(const char *path, const struct image *image, struct error *error);
