#include "vision/face/pixel_cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/histogram.h"
#include "core/sighting.h"
#include "core/vector.h"

enum {
    AREA_MAX = CELLS_FACE_SIDE_MAX * CELLS_FACE_SIDE_MAX,
    MODULE_SIDE = PIXEL_FACE_SIDE / PIXEL_GRID,
    MODULE_CELLS_ACROSS = MODULE_SIDE / CELL_SIDE,
};
_Static_assert(PIXEL_EDGE_VALUES == MODULE_CELLS_ACROSS * MODULE_CELLS_ACROSS * CELL_DIRECTIONS,
               "a module's edge values are its cells");

static const float shadow_lift = 0.1F; /* of the mean, so that noise in shadows is not magnified */
static const float contrast_reach = 0.125F; /* of the side: the deviation of the local average */
static const float least_contrast = 0.01F;

struct edges {
    float strength[AREA_MAX];
    float direction[AREA_MAX]; /* in bins, from 4 to 12 */
    float across[AREA_MAX], local[AREA_MAX];
};

/* Of the logarithm of the levels, where a change of gain adds only a constant. */
static void find_edges(const struct image *face, struct edges *edges)
{
    int side = face->width, sum = 0;
    for (int i = 0; i < side * side; i++)
        sum += face->pixels[i];
    float logs[UINT8_MAX + 1], lift = 1 + shadow_lift * (float)sum / (float)(side * side);
    for (int level = 0; level <= UINT8_MAX; level++)
        logs[level] = logf((float)level + lift);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const uint8_t *at = face->pixels + y * side + x;
            float across = logs[at[x + 1 < side]] - logs[at[-(x > 0)]];
            float down = logs[at[y + 1 < side ? side : 0]] - logs[at[y > 0 ? -side : 0]];
            edges->strength[y * side + x] = sqrtf(across * across + down * down);
            edges->direction[y * side + x] =
                CELL_DIRECTIONS * (1 + atan2f(down, across) / (2 * (float)M_PI));
        }
    }
}

/* A Gaussian average down the columns, which it writes as rows: twice makes a blur. */
static void blur_and_transpose(const float *from, int side, float *to)
{
    float bell[CELLS_FACE_SIDE_MAX], row[CELLS_FACE_SIDE_MAX];
    for (int i = 0; i < side; i++)
        bell[i] = expf(-powf((float)i / (contrast_reach * (float)side), 2) / 2);
    for (int y = 0; y < side; y++) {
        float total = 0;
        memset(row, 0, sizeof row);
        for (int other = 0; other < side; other++) {
            vector_add(row, bell[abs(other - y)], from + other * side, (size_t)side);
            total += bell[abs(other - y)];
        }
        for (int x = 0; x < side; x++)
            to[x * side + y] = row[x] / total;
    }
}

/* An edge is shared between two directions and the four nearest cells. */
static void deposit(float *cells, int across, int x, int y, float direction, float strength)
{
    float column = ((float)x + 0.5F) / CELL_SIDE - 0.5F, row = ((float)y + 0.5F) / CELL_SIDE - 0.5F;
    int left = (int)(column + 1) - 1, top = (int)(row + 1) - 1, bin = (int)direction;
    float onward = direction - (float)bin;
    for (int j = top < 0 ? 0 : top; j <= top + 1 && j < across; j++) {
        for (int i = left < 0 ? 0 : left; i <= left + 1 && i < across; i++) {
            float share = strength * (1 - fabsf(column - (float)i)) * (1 - fabsf(row - (float)j));
            float *cell = cells + (j * across + i) * CELL_DIRECTIONS;
            cell[bin % CELL_DIRECTIONS] += share * (1 - onward);
            cell[(bin + 1) % CELL_DIRECTIONS] += share * onward;
        }
    }
}

void pixel_cells(const struct image *face, float *cells)
{
    int side = face->width, across = side / CELL_SIDE, count = across * across * CELL_DIRECTIONS;
    struct edges *edges = allocate(1, sizeof *edges);
    find_edges(face, edges);
    blur_and_transpose(edges->strength, side, edges->across);
    blur_and_transpose(edges->across, side, edges->local);
    memset(cells, 0, (size_t)count * sizeof *cells);
    for (int y = 0, i = 0; y < side; y++)
        for (int x = 0; x < side; x++, i++)
            deposit(cells, across, x, y, edges->direction[i],
                    edges->strength[i] / (edges->local[i] + least_contrast));
    for (int i = 0; i < count; i++)
        cells[i] = sqrtf(cells[i]) / CELL_SIDE;
    free(edges);
}

static void take_module(const struct image *face, const float *cells, int row, int column,
                        float *values)
{
    enum { RUN = MODULE_CELLS_ACROSS * CELL_DIRECTIONS };
    for (int y = 0; y < MODULE_CELLS_ACROSS; y++)
        memcpy(values + y * RUN,
               cells + ((row * MODULE_CELLS_ACROSS + y) * PIXEL_GRID + column) * RUN,
               RUN * sizeof *cells);
    float levels[MODULE_SIDE][MODULE_SIDE];
    for (int y = 0; y < MODULE_SIDE; y++)
        for (int x = 0; x < MODULE_SIDE; x++)
            levels[y][x] =
                face->pixels[(row * MODULE_SIDE + y) * face->width + column * MODULE_SIDE + x];
    histogram_fill(values + PIXEL_EDGE_VALUES, PIXEL_BINS, (float *)levels,
                   sizeof levels / sizeof(float));
}

void pixel_values(const struct image *face, float *values)
{
    struct image mirrored = image_mirror(face);
    float cells[PIXEL_MODULES * PIXEL_EDGE_VALUES];
    for (int right = 0; right < 2; right++) {
        const struct image *seen = right ? &mirrored : face;
        pixel_cells(seen, cells);
        for (int row = 0; row < PIXEL_GRID; row++) {
            for (int column = 0; column < PIXEL_GRID / 2; column++) {
                int module = row * PIXEL_GRID + (right ? PIXEL_GRID - 1 - column : column);
                take_module(seen, cells, row, column, values + module * PIXEL_MODULE_SIZE);
            }
        }
    }
    image_free(&mirrored);
}
