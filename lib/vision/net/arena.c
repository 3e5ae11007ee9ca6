#include "vision/net/arena.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Two huge pages hold any network at the sizes that a login uses, and cost two faults where small
 * pages would cost a thousand. */
enum { HUGE_PAGE_BYTES = 2 << 20, LEAST_BYTES = 2 * HUGE_PAGE_BYTES };

static _Thread_local struct {
    char *mapping, *start;
    size_t size; /* from `start`; the mapping is a huge page longer, so that it can be aligned */
} arena;

float *arena_reserve(size_t floats)
{
    size_t size = MAX(roundup(floats * sizeof(float), (size_t)HUGE_PAGE_BYTES), LEAST_BYTES);
    if (size > arena.size) {
        char *mapping = mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED)
            return NULL;
        arena_release();
        arena.mapping = mapping;
        arena.start = mapping + (-(uintptr_t)mapping % HUGE_PAGE_BYTES);
        arena.size = size;
        madvise(arena.start, size, MADV_HUGEPAGE);
    }
    return (float *)arena.start;
}

void arena_warm(void)
{
    if (arena_reserve(0))
        madvise(arena.start, arena.size, MADV_POPULATE_WRITE);
}

void arena_release(void)
{
    if (arena.mapping)
        munmap(arena.mapping, arena.size + HUGE_PAGE_BYTES);
    arena.mapping = arena.start = NULL;
    arena.size = 0;
}
