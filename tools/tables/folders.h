/* Where `make tables` reads and writes. This is a build tool, so its functions end the program with
 * a message when they fail. */
#pragma once

#include <stddef.h>

#include "eval/list.h"
#include "vision/image/image.h"

struct folders {
    const char *faces;    /* the face sets */
    const char *ar;       /* the AR faces, named like m-001-01.pgm */
    const char *networks; /* the imported weights */
    const char *cache;    /* for whatever is slow to make; never committed */
    const char *tables;   /* where the results go */
};

/* A list of the face sets by its short name, such as "lfw/others". AR's are "ar/enrol",
 * "ar/probe-sunglasses" and "ar/probe-mask", the scarves; they have its odd-numbered people only.
 */
struct list load_list(const struct folders *folders, const char *name);

struct image load_photo(const char *path);

/* Writes the file `name` among the tables. */
void save_table(const struct folders *folders, const char *name, const void *bytes, size_t size);

/* The two steps. */
void learn_network(const struct folders *folders);
void learn_pixels(const struct folders *folders);
