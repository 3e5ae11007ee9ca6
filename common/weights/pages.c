#include "common/weights/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/memory.h"

struct pages pages_allocate(size_t size)
{
    size_t alignment = size < HUGE_PAGE_BYTES ? (size_t)getpagesize() : HUGE_PAGE_BYTES;
    char *allocation = allocate(size + alignment, 1);
    char *start = allocation + (-(uintptr_t)allocation % alignment);
    madvise(start, size, MADV_HUGEPAGE);
    madvise(start, size, MADV_POPULATE_WRITE);
    return (struct pages){.bytes = start, .size = size, .allocation = allocation};
}

void pages_free(struct pages *pages)
{
    free(pages->allocation);
    *pages = (struct pages){0};
}
