#include "tools/render/sheet.h"

#include <math.h>

static const float pitch = 0.06F; /* of the mesh */
static const struct point face_middle = {0, 0.3F};
static const float face_radius = 0.9F;

struct point sheet_place(float column, float row)
{
    const float middle = (MESH_SIDE - 1) / 2.0F;
    return (struct point){(column - middle) * pitch, (row - middle) * pitch};
}

static struct point place_of(int index)
{
    int row = index / MESH_SIDE;
    return sheet_place((float)(index % MESH_SIDE), (float)row);
}

struct vector vector_turn(struct vector point, struct vector pivot, struct vector axis, float angle)
{
    struct vector v = {point.x - pivot.x, point.y - pivot.y, point.z - pivot.z}, a = axis;
    float c = cosf(angle), s = sinf(angle), along = (1 - c) * (a.x * v.x + a.y * v.y + a.z * v.z);
    return (struct vector){pivot.x + c * v.x + s * (a.y * v.z - a.z * v.y) + along * a.x,
                           pivot.y + c * v.y + s * (a.z * v.x - a.x * v.z) + along * a.y,
                           pivot.z + c * v.z + s * (a.x * v.y - a.y * v.x) + along * a.z};
}

/* Folds back the part to the right of the line through `on`, which leans `lean` radians from the
 * vertical. Creases must not cross on the face, and are made from right to left. */
static void crease(struct sheet *sheet, struct point on, float lean, float angle)
{
    struct vector axis = {sinf(lean), cosf(lean), 0}, pivot = {on.x, on.y, 0};
    for (int i = 0; i < MESH_POINTS; i++) {
        struct point at = place_of(i);
        if ((at.x - on.x) * axis.y > (at.y - on.y) * axis.x)
            sheet->points[i] = vector_turn(sheet->points[i], pivot, axis, -angle);
    }
}

/* The curvature is in radians an eye distance. With `waves`, it changes sign across the face. */
static void roll(struct sheet *sheet, float curvature, bool waves, struct random *random)
{
    const float spacing = 0.15F;
    int kind = random_below(random, 4);
    float lean = kind == 3 ? random_uniform(random, 0, (float)M_PI)
                           : (kind == 2 ? (float)M_PI_2 : 0) + 0.08F * random_normal(random);
    float phase = random_uniform(random, 0, 6);
    for (int i = 10; i >= -10; i--) {
        float across = (float)i * spacing;
        struct point on = {across * cosf(lean), face_middle.y - across * sinf(lean)};
        crease(sheet, on, lean, spacing * curvature * (waves ? 2 * cosf(4 * across + phase) : 1));
    }
}

static float bump(struct point at, float x, float y, float width, float height)
{
    return expf(-(powf((at.x - x) / width, 2) + powf((at.y - y) / height, 2)) / 2);
}

static void press_into_head(struct sheet *sheet)
{
    for (int i = 0; i < MESH_POINTS; i++) {
        struct point at = place_of(i), either_side = {fabsf(at.x), at.y};
        sheet->points[i].z = -1.3F * bump(at, 0, 0.3F, 1, 1.7F) -
                             0.3F * bump(at, 0, 0.55F, 0.2F, 0.3F) +
                             0.15F * bump(either_side, 0.45F, 0.03F, 0.25F, 0.17F);
    }
}

/* Turns the sheet so that the face's mean slope is none, and moves the face back to its place. */
static void square_up(struct sheet *sheet)
{
    struct vector middle = {0}, across = {0}, down = {0};
    float count = 0;
    for (int i = 0; i < MESH_POINTS; i++) {
        struct point at = {place_of(i).x - face_middle.x, place_of(i).y - face_middle.y};
        struct vector p = sheet->points[i];
        if (hypotf(at.x, at.y) > face_radius)
            continue;
        count++;
        middle = (struct vector){middle.x + p.x, middle.y + p.y, middle.z + p.z};
        across =
            (struct vector){across.x + at.x * p.x, across.y + at.x * p.y, across.z + at.x * p.z};
        down = (struct vector){down.x + at.y * p.x, down.y + at.y * p.y, down.z + at.y * p.z};
    }
    struct vector normal = {across.y * down.z - across.z * down.y,
                            across.z * down.x - across.x * down.z,
                            across.x * down.y - across.y * down.x};
    float aside = hypotf(normal.x, normal.y) + 1e-6F, angle = atan2f(aside, normal.z);
    struct vector axis = {normal.y / aside, -normal.x / aside, 0};
    for (struct vector *p = sheet->points; p < sheet->points + MESH_POINTS; p++) {
        *p = (struct vector){p->x - middle.x / count, p->y - middle.y / count,
                             p->z - middle.z / count};
        *p = vector_turn(*p, (struct vector){0}, axis, angle);
        p->y += face_middle.y;
    }
}

void sheet_bend(struct sheet *sheet, enum shape shape, struct random *random)
{
    for (int i = 0; i < MESH_POINTS; i++)
        sheet->points[i] = (struct vector){place_of(i).x, place_of(i).y, 0};
    float curvature = random_uniform(random, 0.3F, 1), nose = 0.05F * random_normal(random);
    if (shape == SHAPE_ROLLED || shape == SHAPE_WAVY) {
        roll(sheet, curvature, shape == SHAPE_WAVY, random);
    } else if (shape == SHAPE_FOLDED) {
        crease(sheet, (struct point){nose, 0.55F}, 0.04F * random_normal(random), 1.4F * curvature);
    } else if (shape == SHAPE_CONE) {
        struct point apex = {nose, random_uniform(random, -3, -1)};
        for (int i = 6; i >= -6; i--)
            crease(sheet, apex, 0.2F * (float)i / (face_middle.y - apex.y), 0.2F * curvature);
    } else if (shape == SHAPE_PLEATED) {
        struct point apex = {nose, random_uniform(random, -1.2F, -0.5F)};
        float lean = atanf(random_uniform(random, 0.2F, 0.35F) / (0.55F - apex.y));
        float side = random_uniform(random, 0.2F, 0.7F);
        crease(sheet, apex, lean, -side);
        crease(sheet, apex, 0, 2 * side + 0.6F * curvature);
        crease(sheet, apex, -lean, -side);
    } else if (shape == SHAPE_HEAD) {
        press_into_head(sheet);
    }
    square_up(sheet);
}
