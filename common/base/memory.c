#include "common/base/memory.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *present(void *memory)
{
    if (!memory)
        errx(MEMORY_EXIT_STATUS, "out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return present(calloc(count ? count : 1, size));
}

void *reallocate(void *old, size_t count, size_t size)
{
    return present(reallocarray(old, count ? count : 1, size));
}

char *formatted(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return present(length < 0 ? NULL : text);
}
