#include "vision/nod/homography.h"

#include "vision/nod/least_squares.h"

enum { PARAMETERS = 8, REWEIGHTINGS = 3 };

static const float stray = 0.06F; /* a misfit of this many eye distances halves a weight */

struct homography homography_from_affine(struct affine a)
{
    return (struct homography){{{a.xx, a.xy, a.x0}, {a.yx, a.yy, a.y0}, {0, 0, 1}}};
}

struct point homography_apply(const struct homography *homography, struct point point)
{
    float to[3];
    for (int row = 0; row < 3; row++) {
        const float *m = homography->m[row];
        to[row] = m[0] * point.x + m[1] * point.y + m[2];
    }
    return (struct point){to[0] / to[2], to[1] / to[2]};
}

struct homography homography_compose(struct homography outer, struct homography inner)
{
    struct homography both = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int i = 0; i < 3; i++)
                both.m[row][column] += outer.m[row][i] * inner.m[i][column];
    return both;
}

/* The adjugate serves, since a homography's scale does not matter. */
struct homography homography_invert(struct homography h)
{
    struct homography back;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            const float *next = h.m[(column + 1) % 3], *last = h.m[(column + 2) % 3];
            int a = (row + 1) % 3, b = (row + 2) % 3;
            back.m[row][column] = next[a] * last[b] - next[b] * last[a];
        }
    return back;
}

/* The unknowns are the homography's difference from the identity, row by row. */
static struct terms equation(int axis, struct point from, struct point to)
{
    float start = axis ? from.y : from.x, end = axis ? to.y : to.x;
    return (struct terms){6,
                          {3 * axis, 3 * axis + 1, 3 * axis + 2, 6, 7, PARAMETERS},
                          {from.x, from.y, 1, -from.x * end, -from.y * end, start - end}};
}

struct homography homography_fit(const struct point places[GRID_POINTS],
                                 const float weights[GRID_POINTS])
{
    double unknowns[PARAMETERS + 1] = {[PARAMETERS] = 1};
    for (int round = 0; round < REWEIGHTINGS; round++) {
        struct normal_matrix matrix = {.size = PARAMETERS + 1};
        for (int i = 0; i < GRID_POINTS; i++) {
            struct terms x = equation(0, grid_point(i), places[i]);
            struct terms y = equation(1, grid_point(i), places[i]);
            float dx = (float)terms_value(&x, unknowns), dy = (float)terms_value(&y, unknowns);
            float weight = weights[i] / (round ? 1 + (dx * dx + dy * dy) / (stray * stray) : 1);
            normal_add(&matrix, &x, weight);
            normal_add(&matrix, &y, weight);
        }
        normal_eliminate(&matrix, PARAMETERS, 1e-3);
        normal_solve(&matrix, PARAMETERS, unknowns);
    }
    struct homography fit = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int i = 0; i < PARAMETERS; i++)
        fit.m[i / 3][i % 3] += (float)unknowns[i];
    return fit;
}
