#include "tools/render/moving.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/paint.h"

/* The sheet is traced at every STEP-th pixel, and what lies between is interpolated. */
enum { STEP = 4, TRACES = SCENE_SIDE / STEP + 1, TRACE_ROUNDS = 12, EXPOSURES = 3 };

static const float focal_length = 600, neck = 1.5F; /* in pixels; in eye distances */

struct hand {
    float distance, swing, period, phases[6];
    struct vector axis, pivot;
    float shade, glare;
    float shutter; /* the share of a fifteenth of a second for which it is open */
};

/* What one pixel shows. */
struct trace {
    struct point on_mesh, on_photo;
    float gain, glare;
};

struct scene {
    struct moving moving;
    struct hand hand;
    struct still still;
    struct sheet bent, flat, posed;
    struct point seen[MESH_POINTS];
    struct trace traces[TRACES][TRACES], earlier[TRACES][TRACES];
};

static struct hand choose_hand(enum shape shape, struct random *random)
{
    struct hand hand = {.distance = focal_length / random_uniform(random, 50, 85)};
    if (shape == SHAPE_HEAD)
        return (struct hand){focal_length / 66, 0.25F, 2, .axis = {1, 0, 0},
                             .pivot = {0, 0.6F, neck}};
    hand.swing = random_uniform(random, 0.25F, 0.7F) * (random_below(random, 2) ? 1.0F : -1.0F);
    hand.period = random_uniform(random, 1.2F, 3);
    for (size_t i = 0; i < COUNT_OF(hand.phases); i++)
        hand.phases[i] = random_uniform(random, 0, 6);
    int kind = random_below(random, 5);
    float lean = kind == 4 ? random_uniform(random, 0, (float)M_PI)
                           : (kind >= 2 ? (float)M_PI_2 : 0) + 0.15F * random_normal(random);
    hand.axis = (struct vector){sinf(lean), cosf(lean), 0};
    hand.pivot = (struct vector){0, 0.3F, random_below(random, 2) ? neck : 0};
    hand.shade = random_uniform(random, 0, 0.5F);
    hand.glare = random_below(random, 2) ? random_uniform(random, 20, 90) : 0;
    hand.shutter = random_below(random, 3) ? random_uniform(random, 0.2F, 1) : 0;
    return hand;
}

static struct vector between(struct vector from, struct vector to, float share)
{
    return (struct vector){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                           from.z + share * (to.z - from.z)};
}

/* Returns how far it is turned. */
static float pose_sheet(struct scene *scene, float time)
{
    const struct hand *hand = &scene->hand;
    bool head = scene->moving.shape == SHAPE_HEAD;
    float turn = hand->swing * sinf(2 * (float)M_PI * time / hand->period), wobble[6];
    for (int i = 0; i < 6; i++)
        wobble[i] = head ? 0 : sinf(hand->phases[i] + time * (2 + 0.6F * (float)i));
    float bend = scene->moving.flexed ? powf(sinf(2.4F * time), 2) : 1;
    for (int i = 0; i < MESH_POINTS; i++) {
        struct vector flat = scene->flat.points[i];
        struct vector rest = between(flat, scene->bent.points[i], bend);
        struct vector p = vector_turn(rest, hand->pivot, hand->axis, turn);
        float outside = head ? hypotf(flat.x / 1.3F, (flat.y - 0.1F) / 2) - 1 : 0;
        p = between(p, rest, fminf(fmaxf(2 * outside, 0), 1));
        p = (struct vector){p.x + 0.05F * wobble[0] * p.y + 0.25F * wobble[3],
                            p.y - 0.05F * wobble[0] * p.x + 0.25F * wobble[4] - 0.3F,
                            p.z + 0.05F * (wobble[1] * p.x + wobble[2] * p.y) +
                                hand->distance * (1 + 0.06F * wobble[5])};
        scene->posed.points[i] = p;
        scene->seen[i] = (struct point){focal_length * p.x / p.z + SCENE_SIDE / 2.0F,
                                        focal_length * p.y / p.z + SCENE_SIDE / 2.0F};
    }
    return turn;
}

static float mix(float corner, float right, float below, float opposite, struct point share)
{
    float upper = corner + share.x * (right - corner);
    return upper + share.y * (below + share.x * (opposite - below) - upper);
}

static float clamp(float value, float limit)
{
    return value > limit ? limit : value > 0 ? value : 0;
}

/* Moves a point of the mesh, from where it was in the last frame, to where the pixel shows it. */
static struct point find_on_mesh(const struct scene *scene, struct point pixel, struct point at)
{
    float pitch = sheet_place(1, 0).x - sheet_place(0, 0).x;
    float gain = 0.8F * scene->hand.distance / focal_length / pitch;
    for (int round = 0; round < TRACE_ROUNDS; round++) {
        const struct point *p = &scene->seen[(int)at.y * MESH_SIDE + (int)at.x], *q = p + MESH_SIDE;
        struct point share = {at.x - (float)(int)at.x, at.y - (float)(int)at.y};
        at.x += gain * (pixel.x - mix(p[0].x, p[1].x, q[0].x, q[1].x, share));
        at.y += gain * (pixel.y - mix(p[0].y, p[1].y, q[0].y, q[1].y, share));
        at = (struct point){clamp(at.x, MESH_SIDE - 1.01F), clamp(at.y, MESH_SIDE - 1.01F)};
    }
    return at;
}

static void light(const struct scene *scene, struct trace *trace)
{
    const struct vector *p =
        &scene->posed.points[(int)trace->on_mesh.y * MESH_SIDE + (int)trace->on_mesh.x];
    float slope_x = atan2f(p[0].z - p[1].z, p[1].x - p[0].x);
    float slope_y = atan2f(p[0].z - p[MESH_SIDE].z, p[MESH_SIDE].y - p[0].y);
    float facing = cosf(slope_x - 0.4F) * cosf(slope_y - 0.3F);
    float off_glare = hypotf(slope_x + p->x / p->z - 0.25F, slope_y + p->y / p->z - 0.1F);
    trace->gain = 1 - scene->hand.shade * (1 - clamp(facing, 1));
    trace->glare = scene->hand.glare * expf(-off_glare * off_glare / 0.02F);
}

static void trace_frame(struct scene *scene, float time)
{
    float turn = pose_sheet(scene, time), recess = 0.1F + 0.3F * scene->hand.shade;
    for (int y = 0; y < TRACES; y++)
        for (int x = 0; x < TRACES; x++) {
            struct trace *trace = &scene->traces[y][x];
            scene->earlier[y][x] = *trace;
            struct point pixel = {(float)(x * STEP), (float)(y * STEP)};
            trace->on_mesh = find_on_mesh(scene, pixel, trace->on_mesh);
            light(scene, trace);
            struct point at = sheet_place(trace->on_mesh.x, trace->on_mesh.y);
            if (scene->moving.eye_holes) {
                float hole = clamp(4 - 3 * hypotf((fabsf(at.x) - 0.5F) / 0.22F, at.y / 0.11F), 1);
                at.x -= hole * recess * tanf(turn) * scene->hand.axis.y;
                at.y += hole * recess * tanf(turn) * scene->hand.axis.x;
            }
            trace->on_photo = pose_apply(scene->still.pose, at);
        }
}

static struct trace trace_at(const struct trace traces[TRACES][TRACES], int x, int y)
{
    const struct trace *p = &traces[y / STEP][x / STEP], *q = &traces[y / STEP + 1][x / STEP];
    struct point share = {(float)(x % STEP) / STEP, (float)(y % STEP) / STEP};
#define MIX(member) mix(p[0].member, p[1].member, q[0].member, q[1].member, share)
    return (struct trace){
        .on_photo = {MIX(on_photo.x), MIX(on_photo.y)}, .gain = MIX(gain), .glare = MIX(glare)};
#undef MIX
}

static void add_sample(float sums[3], const struct image *photo, struct point at)
{
    at = (struct point){clamp(at.x, (float)photo->width - 1.01F),
                        clamp(at.y, (float)photo->height - 1.01F)};
    const uint8_t *p = photo->pixels + 3 * ((int)at.y * photo->width + (int)at.x);
    const uint8_t *q = p + 3 * photo->width;
    struct point share = {at.x - (float)(int)at.x, at.y - (float)(int)at.y};
    for (int c = 0; c < 3; c++)
        sums[c] += mix(p[c], p[3 + c], q[c], q[3 + c], share);
}

static struct image expose(const struct scene *scene)
{
    struct image frame = image_new(SCENE_SIDE, SCENE_SIDE, 3);
    float shutter = fminf(1, scene->hand.shutter * (float)scene->moving.rate / 15);
    int exposures = shutter > 0 ? EXPOSURES : 1;
    uint8_t *pixel = frame.pixels;
    for (int y = 0; y < SCENE_SIDE; y++)
        for (int x = 0; x < SCENE_SIDE; x++) {
            struct trace trace = trace_at(scene->traces, x, y);
            struct point now = trace.on_photo, then = trace_at(scene->earlier, x, y).on_photo;
            float sums[3] = {0};
            for (int i = 0; i < exposures; i++) {
                float back = shutter * (float)i / EXPOSURES;
                add_sample(sums, &scene->still.image,
                           (struct point){now.x + back * (then.x - now.x),
                                          now.y + back * (then.y - now.y)});
            }
            for (int c = 0; c < 3; c++)
                *pixel++ = image_level(sums[c] / (float)exposures * trace.gain + trace.glare);
        }
    return frame;
}

void render_moving(const struct still *still, struct moving moving, struct recorder *recorder)
{
    struct random *random = &recorder->random;
    struct scene *scene = allocate(1, sizeof *scene);
    scene->moving = moving;
    scene->hand = choose_hand(moving.shape, random);
    scene->still = (struct still){image_convert(&still->image, 3), still->pose};
    sheet_bend(&scene->flat, SHAPE_FLAT, random);
    sheet_bend(&scene->bent, moving.shape, random);
    if (moving.shape != SHAPE_HEAD) {
        float photo_pixels = pose_scale(still->pose) * scene->hand.distance / focal_length;
        struct faults lens = {.blur = photo_pixels * random_uniform(random, 0.4F, 1.5F)};
        paint_faults(&scene->still.image, lens, random);
        recorder->noise = random_uniform(random, 1, 6);
    }
    for (int settling = 0; settling < 3; settling++)
        trace_frame(scene, 0);
    for (int frame = 0; frame < SCENE_SECONDS * moving.rate; frame++) {
        trace_frame(scene, (float)frame / (float)moving.rate);
        recorder_add(recorder, expose(scene));
    }
    image_free(&scene->still.image);
    free(scene);
}
