/* A progress bar on stderr, drawn only when that is a terminal. */
#pragma once

#include <stddef.h>

/* The bar is wiped once `done` reaches `total`. */
void progress_show(const char *label, size_t done, size_t total);
