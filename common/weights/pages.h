/* Large blocks of memory that are about to be used whole. */
#pragma once

#include <stddef.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

struct pages {
    void *bytes; /* aligned to a page */
    size_t size;
    void *allocation;
};

/* Does all the page faults now, with huge pages where the kernel has them: one fault then does the
 * work of 512. Like allocate(), it ends the process if there is too little memory. */
struct pages pages_allocate(size_t size);

/* Leaves them empty. They may be empty already. */
void pages_free(struct pages *pages);
