#include "common/base/embed.h"
#include "vision/face/recogniser.h"

EMBED(struct cover_tables, embedded_cover_tables, "tables/cover.tables");

const struct cover_tables *const cover_tables = &embedded_cover_tables;
