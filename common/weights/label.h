/* The start of every weights file: it says which network follows, and whether all of it is there.
 * The checksum finds damage. Against a forger, only the file's ownership helps. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

#define WEIGHTS_MAGIC "wmlrcnet"

enum { WEIGHTS_VERSION = 4, WEIGHTS_NAME_SIZE = 32 };

struct weights_label {
    char magic[sizeof WEIGHTS_MAGIC - 1];
    uint32_t version;
    uint32_t size;                /* of the file, in bytes */
    uint64_t checksum;            /* XXH3 of the rest of the file */
    char name[WEIGHTS_NAME_SIZE]; /* of the file */
};

/* Fills in the label of a file that is otherwise finished. */
void label_write(void *file, size_t size, const char *name);

/* Whether these are all the bytes that label_write() saw, under the same name. */
bool label_check(const void *file, size_t size, const char *name, struct error *error);
