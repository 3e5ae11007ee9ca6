#include "common/base/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/memory.h"

/* The last four cannot be decoded, but they are photos, and their owner should hear why not. */
static const char *const extensions[] = {".jpg", ".jpeg", ".jpe",  ".jfif", ".png",  ".pgm",
                                         ".ppm", ".pnm",  ".heic", ".heif", ".avif", ".webp"};

static int is_named_as_photo(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    if (!extension || entry->d_name[0] == '.')
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

bool photo_paths_add_folder(struct photo_paths *photos, const char *folder, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_named_as_photo, versionsort);
    if (count < 0)
        return FAIL(error, "%s: %m", folder);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = formatted("%s%s%s", folder, separator, entries[i]->d_name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            photo_paths_add(photos, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

void photo_paths_add(struct photo_paths *photos, const char *path)
{
    photos->paths = reallocate(photos->paths, photos->count + 1, sizeof *photos->paths);
    photos->paths[photos->count++] = formatted("%s", path);
}

void photo_paths_free(struct photo_paths *photos)
{
    for (size_t i = 0; i < photos->count; i++)
        free(photos->paths[i]);
    free(photos->paths);
    *photos = (struct photo_paths){0};
}
