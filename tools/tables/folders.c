#include "tools/tables/folders.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "vision/image/codec.h"

enum { AR_PEOPLE_A_SEX = 50, AR_PHOTOS_MAX = 6 };

/* Each person's 26 photos are numbered alike: 13 a sitting, under three lights. */
static const struct {
    const char *name;
    int photos[AR_PHOTOS_MAX + 1];
} ar_lists[] = {
    {"ar/enrol", {1, 2, 3, 5, 6}},
    {"ar/probe-sunglasses", {8, 9, 10, 21, 22, 23}},
    {"ar/probe-mask", {11, 12, 13, 24, 25, 26}},
};

/* Returns the path of the list, which is written into the cache. */
static char *write_ar_list(const struct folders *folders, const int *photos)
{
    char *path = formatted("%s/ar.tsv", folders->cache), *ar = realpath(folders->ar, NULL);
    if (!ar)
        err(EXIT_FAILURE, "the AR faces, AR=%s", folders->ar);
    FILE *file = fopen(path, "we");
    for (const char *sex = "mw"; file && *sex; sex++)
        for (int person = 1; person <= AR_PEOPLE_A_SEX; person += 2)
            for (const int *photo = photos; *photo; photo++)
                fprintf(file, "%c-%03d\t%s/%c-%03d-%02d.pgm\n", *sex, person, ar, *sex, person,
                        *photo);
    if (!file || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
    free(ar);
    return path;
}

static char *list_path(const struct folders *folders, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ar_lists); i++)
        if (strcmp(name, ar_lists[i].name) == 0)
            return write_ar_list(folders, ar_lists[i].photos);
    return formatted("%s/%s.tsv", folders->faces, name);
}

struct list load_list(const struct folders *folders, const char *name)
{
    struct list list;
    struct error error;
    char *path = list_path(folders, name);
    if (!list_load(path, &list, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    free(path);
    return list;
}

struct image load_photo(const char *path)
{
    struct image photo;
    struct error error;
    if (!image_load(path, IMAGE_PHOTO_SIDE, &photo, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    return photo;
}

void save_table(const struct folders *folders, const char *name, const void *bytes, size_t size)
{
    struct error error;
    char *path = formatted("%s/%s", folders->tables, name);
    if (!file_replace(path, bytes, size, 0644, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    printf("wrote %s, %zu bytes\n", path, size);
    free(path);
}
