/* What the pixel matcher sees: which ways the edges run in each cell of 4x4 pixels. Contrast is
 * levelled out first, so the cells change less with the light than the pixels do. */
#pragma once

#include "vision/image/image.h"

enum { CELL_SIDE = 4, CELL_DIRECTIONS = 8, CELLS_FACE_SIDE_MAX = 64 };

/* From a grey square whose side is a multiple of CELL_SIDE, fills CELL_DIRECTIONS values for each
 * cell, row by row. They lie between 0 and about 3. */
void pixel_cells(const struct image *face, float *cells);

/* Fills a sighting's values, as sighting.h lays them out, from a grey face of PIXEL_FACE_SIDE. */
void pixel_values(const struct image *face, float *values);
