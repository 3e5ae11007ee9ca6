/* Picture files: JPEG, PNG, PGM, PPM and, through a plugin, WebP, HEIC, AVIF, TIFF and BMP. They
 * are told apart by their content. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "vision/image/image.h"

/* Values for `enough_side`. */
enum {
    IMAGE_FULL_SIZE = 0,
    IMAGE_FRAME_SIDE = 960,  /* loses nothing of a face at the keyboard */
    IMAGE_PHOTO_SIDE = 3000, /* for a photo, in which the face may be small */
};

/* Larger pictures are refused before they are decoded. Within these limits, decoding down to
 * IMAGE_PHOTO_SIDE fits the worker's address space. */
enum {
    IMAGE_MEGAPIXELS_MAX = 128,
    IMAGE_PLUGIN_MEGAPIXELS_MAX = 70,
    IMAGE_SIDE_MAX = 32768,
    IMAGE_FILE_BYTES_MAX = 256000000,
};

/* Loads the plugin from `folder`; call it before a sandbox is sealed or a thread is started. If
 * it is not called, the installed plugin is loaded when a picture needs it. A failure is reported
 * only to the pictures that need it. */
void image_formats_load(const char *folder);

/* Decodes a picture, upright by its EXIF tag. A large one may come out smaller, but not with its
 * longer side under `enough_side`. What is transparent comes out white. The caller frees the
 * image; after a failure it is zeroed. */
bool image_decode(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                  struct error *error);
bool image_read(int fd, int enough_side, struct image *image, struct error *error);

/* Whether the worker has room to decode this file beside another such: it is a JPEG of an
 * ordinary size, which is shrunk as it is decoded. jpeg.c limits what a progressive one holds. */
bool image_is_modest(int fd);

/* Errors of these two name the file. */
bool image_load(const char *path, int enough_side, struct image *image, struct error *error);
bool image_save_png(const char *path, const struct image *image, struct error *error);
