#include "common/base/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/memory.h"

static const char *const extensions[] = {".jpg",  ".jpeg", ".jpe",  ".jfif", ".png", ".pgm",
                                         ".ppm",  ".pnm",  ".heic", ".heif", ".hif", ".avif",
                                         ".webp", ".tif",  ".tiff", ".bmp"};

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool is_named_as_photo(const char *name)
{
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

static void append(char ***paths, size_t *count, const char *path)
{
    *paths = reallocate(*paths, *count + 1, sizeof **paths);
    (*paths)[(*count)++] = formatted("%s", path);
}

static void free_all(char **paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(paths[i]);
    free(paths);
}

bool photo_paths_add_folder(struct photo_paths *photos, const char *folder, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return FAIL(error, "%s: %m", folder);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = formatted("%s%s%s", folder, separator, entries[i]->d_name);
        struct stat status;
        if (is_named_as_photo(entries[i]->d_name) && stat(path, &status) == 0 &&
            S_ISREG(status.st_mode))
            photo_paths_add(photos, path);
        else
            append(&photos->passed_over, &photos->passed_over_count, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

void photo_paths_add(struct photo_paths *photos, const char *path)
{
    append(&photos->paths, &photos->count, path);
}

void photo_paths_free(struct photo_paths *photos)
{
    free_all(photos->paths, photos->count);
    free_all(photos->passed_over, photos->passed_over_count);
    *photos = (struct photo_paths){0};
}
