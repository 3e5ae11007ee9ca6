#include "vision/nod/parallax.h"

#include <math.h>

#include "common/base/memory.h"
#include "vision/nod/least_squares.h"

enum { KNOTS = 11, DIRECTIONS = 12, FANS = 4, FLAT = DIRECTIONS + FANS, FAMILIES };

/* The unknowns. Each axis has a bend's knots and an affine motion; perspective is common. */
enum {
    AFFINE = KNOTS,
    AXIS_UNKNOWNS = AFFINE + 3,
    PERSPECTIVE = 2 * AXIS_UNKNOWNS,
    SHEET_UNKNOWNS = PERSPECTIVE + 2,
    TURN = SHEET_UNKNOWNS,
    MOTION = TURN + 2,
    UNKNOWNS
};

static const float fan_apexes[FANS] = {-0.75F, -1.1F, -2, 2.5F}; /* y, on the face's midline */
static const float outlier = 0.01F; /* a misfit of this many eye distances halves a weight */
static const double sheet_ridge = 1e-4, turn_ridge = 0.01, degrees_a_radian = 180 / M_PI;

/* What a family's best sheet leaves of the motion and of the face's depth: sums of products. */
struct remainder {
    double motion, cross[2], depth[2][2];
    double turn[2]; /* that explains most of it, in radians */
};

static float bump(struct point at, float x, float y, float width, float height)
{
    float across = (at.x - x) / width, down = (at.y - y) / height;
    return expf(-(across * across + down * down) / 2);
}

/* Towards the camera, in eye distances: a dome, a mound for a nose or mask, brows and sockets. */
static float face_height(struct point at)
{
    float dome = -0.35F * at.x * at.x - 0.1F * (at.y - 0.25F) * (at.y - 0.25F);
    float mound = bump(at, 0, 0.75F, 0.35F, 0.4F);
    float brows = bump(at, -0.4F, -0.3F, 0.3F, 0.15F) + bump(at, 0.4F, -0.3F, 0.3F, 0.15F);
    float sockets = bump(at, -0.47F, 0.05F, 0.24F, 0.19F) + bump(at, 0.47F, 0.05F, 0.24F, 0.19F);
    return dome + 0.25F * (mound + brows - sockets);
}

/* Which of a family's lines a point lies on, and how much a bend about it moves the point. */
struct crease {
    float across, reach;
};

static struct crease crease_at(int family, struct point at)
{
    if (family < DIRECTIONS) {
        float direction = (float)family * (float)M_PI / DIRECTIONS;
        return (struct crease){at.x * cosf(direction) + (at.y - 0.2F) * sinf(direction), 1};
    }
    if (family == FLAT)
        return (struct crease){at.x, 0};
    float along = fabsf(at.y - fan_apexes[family - DIRECTIONS]);
    return (struct crease){atanf(2 * atan2f(at.x, along)), hypotf(at.x, along)};
}

/* One for each point and axis, each zero when the unknowns explain its motion. */
static void write_equations(struct terms equations[GRID_POINTS][2], int family,
                            const struct flow *flow, const float *heights)
{
    struct crease creases[GRID_POINTS];
    float widest = 0;
    for (int i = 0; i < GRID_POINTS; i++) {
        creases[i] = crease_at(family, grid_point(i));
        widest = fmaxf(widest, fabsf(creases[i].across));
    }
    for (int i = 0; i < GRID_POINTS; i++) {
        struct point at = grid_point(i);
        float place = (creases[i].across / widest + 1) / 2 * (KNOTS - 1), reach = creases[i].reach;
        int knot = place < KNOTS - 1 ? (int)place : KNOTS - 2;
        float past = place - (float)knot;
        for (int axis = 0; axis < 2; axis++) {
            int own = axis * AXIS_UNKNOWNS;
            float along = axis ? at.y : at.x;
            equations[i][axis] = (struct terms){
                9,
                {own + knot, own + knot + 1, own + AFFINE, own + AFFINE + 1, own + AFFINE + 2,
                 PERSPECTIVE, PERSPECTIVE + 1, TURN + axis, MOTION},
                {(1 - past) * reach, past * reach, 1, at.x, at.y, along * at.x, along * at.y,
                 heights[i], axis ? flow->motion[i].y : flow->motion[i].x}};
        }
    }
}

/* Fits twice: the second time, what the first fit missed by far counts for less. */
static struct remainder fit_family(int family, const struct flow *flow, const float *heights)
{
    struct terms equations[GRID_POINTS][2];
    write_equations(equations, family, flow, heights);
    double unknowns[UNKNOWNS] = {[MOTION] = -1};
    struct remainder rest;
    for (int round = 0; round < 2; round++) {
        struct normal_matrix matrix = {.size = UNKNOWNS};
        for (int i = 0; i < 2 * GRID_POINTS; i++) {
            const struct terms *equation = &equations[i / 2][i % 2];
            float weight = i % 2 ? flow->weight[i / 2].y : flow->weight[i / 2].x;
            float misfit = round ? (float)terms_value(equation, unknowns) / outlier : 0;
            if (weight > 0)
                normal_add(&matrix, equation, weight / (1 + misfit * misfit));
        }
        normal_eliminate(&matrix, SHEET_UNKNOWNS, sheet_ridge);
        const double *x = matrix.sums[TURN], *y = matrix.sums[TURN + 1];
        double xx = x[TURN] + turn_ridge, xy = x[TURN + 1], yy = y[TURN + 1] + turn_ridge;
        unknowns[TURN] = (yy * x[MOTION] - xy * y[MOTION]) / (xx * yy - xy * xy);
        unknowns[TURN + 1] = (xx * y[MOTION] - xy * x[MOTION]) / (xx * yy - xy * xy);
        rest = (struct remainder){matrix.sums[MOTION][MOTION] + 1e-9,
                                  {x[MOTION], y[MOTION]},
                                  {{xx, xy}, {xy, yy}},
                                  {unknowns[TURN], unknowns[TURN + 1]}};
        normal_solve(&matrix, SHEET_UNKNOWNS, unknowns);
    }
    return rest;
}

static void face_heights(float heights[GRID_POINTS])
{
    for (int i = 0; i < GRID_POINTS; i++)
        heights[i] = face_height(grid_point(i));
}

struct point parallax_turn(const struct flow *flow)
{
    float heights[GRID_POINTS];
    face_heights(heights);
    struct remainder rest = fit_family(FLAT, flow, heights);
    return (struct point){(float)(degrees_a_radian * rest.turn[0]),
                          (float)(degrees_a_radian * rest.turn[1])};
}

struct parallax parallax_measure(const struct flow *flow)
{
    float heights[GRID_POINTS];
    face_heights(heights);
    struct remainder rests[FAMILIES];
    double x = 0, y = 0;
    for (int family = 0; family < FAMILIES; family++) {
        rests[family] = fit_family(family, flow, heights);
        x += rests[family].turn[0];
        y += rests[family].turn[1];
    }
    double length = hypot(x, y) + 1e-9, angle = INFINITY, correlation = 1, unexplained = 1;
    x /= length;
    y /= length;
    for (const struct remainder *rest = rests; rest < rests + FAMILIES; rest++) {
        double cross = rest->cross[0] * x + rest->cross[1] * y;
        double depth = rest->depth[0][0] * x * x + 2 * rest->depth[0][1] * x * y +
                       rest->depth[1][1] * y * y + 1e-12;
        angle = fmin(angle, degrees_a_radian * cross / depth);
        correlation = fmin(correlation, cross / sqrt(depth * rest->motion));
        unexplained = fmin(unexplained, rest->motion / rests[FLAT].motion);
    }
    return (struct parallax){(float)angle,
                             angle > 0 ? (float)(angle * angle * correlation * unexplained) : 0};
}
