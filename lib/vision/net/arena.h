/* The memory in which networks run: one block for each thread, shared by all its networks. */
#pragma once

#include <stddef.h>

/* At least `floats` of it, or NULL. What an earlier call returned may be gone. */
float *arena_reserve(size_t floats);

/* Does its page faults now. */
void arena_warm(void);

void arena_release(void);
