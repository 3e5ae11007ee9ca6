#include "tools/tables/workshop.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/file.h"
#include "common/base/memory.h"

struct list workshop_list(const struct workshop *workshop, const char *name)
{
    struct list list;
    struct error error;
    char *path = formatted("%s/%s.tsv", workshop->faces, name);
    if (!list_load(path, &list, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    free(path);
    return list;
}

void workshop_save(const struct workshop *workshop, const char *name, const void *bytes,
                   size_t size)
{
    struct error error;
    char *path = formatted("%s/%s", workshop->tables, name);
    if (!file_replace(path, bytes, size, 0644, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    printf("wrote %s, %zu bytes\n", path, size);
    free(path);
}
