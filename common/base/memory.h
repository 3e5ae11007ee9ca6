/* Allocation that cannot return NULL: without memory the process ends, which admits nobody.
 * Check sizes that come from outside against their limits first. Not for the PAM module. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MEMORY_EXIT_STATUS = 2 };

/* All of these are released with free(). `allocate` zeroes. */
__attribute__((malloc, returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *old, size_t count, size_t size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *formatted(const char *format, ...);
