/* The one bounds-checked way to read untrusted bytes. A read past the end yields zeros and marks
 * the cursor, so a parser checks `overrun` once, before it uses what it read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored numbers are little-endian");

struct cursor {
    const uint8_t *at;
    size_t left;
    bool overrun;
};

/* Steps over `size` bytes and returns them in place, or NULL. */
const void *cursor_take(struct cursor *cursor, size_t size);

void cursor_copy(struct cursor *cursor, void *to, size_t size);
uint32_t cursor_u32(struct cursor *cursor);
