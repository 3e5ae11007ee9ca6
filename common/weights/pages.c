#include "common/weights/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/base/helper.h"
#include "common/base/memory.h"

static void populate_half(const void *context, int half)
{
    const struct pages *pages = context;
    size_t cut = pages->size / 2 / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    madvise((char *)pages->bytes + (half ? cut : 0), half ? pages->size - cut : cut,
            MADV_POPULATE_WRITE);
}

struct pages pages_allocate(size_t size)
{
    /* A huge page costs less than a quarter of it does in small ones. */
    size_t whole = size < HUGE_PAGE_BYTES / 4 ? size : roundup(size, (size_t)HUGE_PAGE_BYTES);
    size_t alignment = whole < HUGE_PAGE_BYTES ? (size_t)getpagesize() : HUGE_PAGE_BYTES;
    char *allocation = allocate(whole + alignment, 1);
    char *start = allocation + (-(uintptr_t)allocation % alignment);
    madvise(start, whole, MADV_HUGEPAGE);
    helper_share(populate_half, &(struct pages){.bytes = start, .size = whole});
    return (struct pages){.bytes = start, .size = size, .allocation = allocation};
}

void pages_free(struct pages *pages)
{
    free(pages->allocation);
    *pages = (struct pages){0};
}
