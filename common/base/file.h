/* Whole files. Errors give the cause; those of functions that take a path also name it. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

#include "common/base/error.h"

/* Opens for reading without hanging on a pipe or a device. -1 and errno on failure. */
int file_open(const char *path);

/* Reads a regular file of at most `limit` bytes, and adds a NUL. The caller frees the result. */
void *file_read(int fd, size_t limit, size_t *size, struct error *error);
void *file_load(const char *path, size_t limit, size_t *size, struct error *error);

/* Whatever happens meanwhile, `path` holds the old content or the new, whole. The draft is
 * `path`.new, so writers of one path must take turns. */
bool file_replace(const char *path, const void *bytes, size_t size, mode_t mode,
                  struct error *error);

/* The folder of the running program, where the worker and the weights lie. Never freed. */
const char *file_program_folder(void);
