/* The learned tables that scores rest on. tables.c compiles in those of tables/. The program that
 * learns them defines these two itself, and so tries new tables on the code that a login runs. */
#pragma once

#include "core/network_score.h"
#include "core/pixel_score.h"

extern const struct network_tables *const network_tables;
extern const struct pixel_tables *const pixel_tables;
