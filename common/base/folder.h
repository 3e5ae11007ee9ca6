/* The photos in a folder. This reads names only, so the privileged side may call it. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

#define PHOTO_FORMATS "JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP, PGM or PPM"

struct photo_paths {
    char **paths;
    size_t count;
    char **passed_over; /* the folders' other files and sub-folders, to be named to the user */
    size_t passed_over_count;
};

/* Appends, in name order with numbers by value, the files whose extension in any case is one of a
 * picture's. Hidden files are ignored, and all else goes into `passed_over`. */
bool photo_paths_add_folder(struct photo_paths *photos, const char *folder, struct error *error);

void photo_paths_add(struct photo_paths *photos, const char *path);
void photo_paths_free(struct photo_paths *photos);
