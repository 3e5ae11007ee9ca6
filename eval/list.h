/* Photos labelled with who is in them. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

enum { LIST_BYTES_MAX = 64 << 20, LIST_PHOTOS_MAX = 200000 };

struct listed_photo {
    char *path;       /* to open */
    const char *name; /* the end of `path`: as the list spells it, or below the folder */
    char *person;
    size_t person_index; /* into the list's people */
};

struct list {
    struct listed_photo *photos; /* in the list's order */
    size_t count;
    const char **people; /* each once, in name order with numbers by value */
    size_t people_count;
};

/* Reads a file of `person<TAB>path` lines, with paths relative to it, or a folder that has one
 * sub-folder a person. The list that results is not empty and its files exist; its names are any
 * bytes but tabs and line ends. Errors name the file and line, and leave nothing to free. */
bool list_load(const char *path, struct list *list, struct error *error);

/* Also safe on a zeroed list. */
void list_free(struct list *list);

/* The index of a person in `people`, or `people_count`. */
size_t list_find_person(const struct list *list, const char *person);
