#include "core/tables.h"

#include "common/base/embed.h"

EMBED(struct network_tables, embedded_network_tables, "tables/network.tables");
EMBED(struct pixel_tables, embedded_pixel_tables, "tables/pixels.tables");

const struct network_tables *const network_tables = &embedded_network_tables;
const struct pixel_tables *const pixel_tables = &embedded_pixel_tables;
