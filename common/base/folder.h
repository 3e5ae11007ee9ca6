/* The photos in a folder. This reads names only, so the privileged side may call it. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

struct photo_paths {
    char **paths;
    size_t count;
};

/* Appends, in name order with numbers by value, the files whose extension in any case is one of a
 * picture's. Hidden files, sub-folders and other stray files are passed over. */
bool photo_paths_add_folder(struct photo_paths *photos, const char *folder, struct error *error);

void photo_paths_add(struct photo_paths *photos, const char *path);
void photo_paths_free(struct photo_paths *photos);
