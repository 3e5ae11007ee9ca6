#include "vision/nod/key_frame.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"

static const float correlation_min = 0.6F; /* for a patch to count as found */
static const float found_min = 0.2F;       /* the share of patches that must be */

/* In eye distances: how far a patch may stray from the others between frames, from where it was
 * expected, and from where it began; and how near its neighbours are. */
static const float step_max = 0.125F, surprise_max = 0.042F, motion_max = 0.29F, nearby = 0.17F;

static struct point plus(struct point a, struct point b)
{
    return (struct point){a.x + b.x, a.y + b.y};
}

static struct point minus(struct point a, struct point b)
{
    return (struct point){a.x - b.x, a.y - b.y};
}

static bool are_within(struct point a, struct point b, float distance)
{
    struct point apart = minus(a, b);
    return apart.x * apart.x + apart.y * apart.y < distance * distance;
}

void key_frame_take(struct key_frame *key, const struct image *grey, struct homography pose,
                    bool noisy)
{
    struct position *now = &key->now;
    key->pose = now->pose = pose;
    key->age = 0;
    key->noisy = noisy;
    view_take(&now->view, grey, pose, noisy);
    thumbnail_take(&now->thumbnail, grey, pose);
    now->found = now->likeness = 1;
    now->turn = (struct point){0, 0};
    for (int i = 0; i < GRID_POINTS; i++) {
        now->places[i] = grid_point(i);
        now->trust[i] = 1;
        patch_cut(&key->patches[i], &now->view, SCALE_FULL, now->places[i]);
    }
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Of the patches that were not lost, of which there always are some. */
static struct point median_step(const struct position *last, const struct point *places)
{
    float xs[GRID_POINTS], ys[GRID_POINTS];
    size_t count = 0;
    for (int i = 0; i < GRID_POINTS; i++)
        if (last->trust[i] > 0) {
            xs[count] = places[i].x - last->places[i].x;
            ys[count++] = places[i].y - last->places[i].y;
        }
    qsort(xs, count, sizeof *xs, compare_floats);
    qsort(ys, count, sizeof *ys, compare_floats);
    return (struct point){xs[count / 2], ys[count / 2]};
}

/* Sets the pose, places and likeness of `next` by comparing the frame with the last one. */
static void step_from(const struct key_frame *key, const struct image *grey, struct position *next)
{
    const struct position *last = &key->now;
    thumbnail_take(&next->thumbnail, grey, last->pose);
    struct point shift = thumbnail_shift(&last->thumbnail, &next->thumbnail);
    struct homography pose = homography_compose(
        last->pose, homography_from_affine((struct affine){1, 0, shift.x, 0, 1, shift.y}));
    view_take(&next->view, grey, pose, key->noisy);
    float likeness = 0, compared = 0;
    for (int i = 0; i < GRID_POINTS; i++) {
        struct patch patch;
        next->places[i] = last->places[i];
        for (enum view_scale scale = SCALE_HALF; scale >= SCALE_FULL; scale--) {
            patch_cut(&patch, &last->view, scale, last->places[i]);
            next->places[i] = patch_find(&patch, &next->view, next->places[i]);
        }
        if (!grid_is_on_eye(grid_point(i))) {
            likeness += patch_correlation(&patch, &next->view, next->places[i]);
            compared++;
        }
    }
    next->likeness = likeness / compared;

    struct point step = median_step(last, next->places);
    float weights[GRID_POINTS];
    for (int i = 0; i < GRID_POINTS; i++) {
        struct point usual = plus(last->places[i], step);
        bool wild = !are_within(next->places[i], usual, step_max);
        if (wild)
            next->places[i] = usual;
        weights[i] = last->trust[i] > 0 && !wild ? 1 : 0.01F;
    }
    struct homography tilt = homography_fit(next->places, weights), back = homography_invert(tilt);
    next->pose = homography_compose(pose, tilt);
    for (int i = 0; i < GRID_POINTS; i++)
        next->places[i] = homography_apply(&back, next->places[i]);
}

static void match_to_key(const struct key_frame *key, struct position *next)
{
    next->found = 0;
    for (int i = 0; i < GRID_POINTS; i++) {
        struct point place = patch_find(&key->patches[i], &next->view, next->places[i]);
        float correlation = patch_correlation(&key->patches[i], &next->view, place);
        bool found = correlation > correlation_min &&
                     are_within(place, next->places[i], surprise_max) &&
                     are_within(place, grid_point(i), motion_max);
        next->places[i] = place;
        next->trust[i] = found ? (2 * correlation - 1) * (2 * correlation - 1) : 0;
        next->found += found ? 1.0F / GRID_POINTS : 0;
    }
}

/* A lost patch moves with its neighbours, so that it can be found again. */
static void carry_lost(struct position *next)
{
    struct point homes[GRID_POINTS];
    for (int i = 0; i < GRID_POINTS; i++)
        homes[i] = grid_point(i);
    for (int lost = 0; lost < GRID_POINTS; lost++) {
        if (next->trust[lost] > 0)
            continue;
        struct point sum = {0, 0};
        float total = 0.05F;
        for (int i = 0; i < GRID_POINTS; i++) {
            if (next->trust[i] == 0 || !are_within(homes[i], homes[lost], 3 * nearby))
                continue;
            struct point apart = minus(homes[i], homes[lost]);
            struct point motion = minus(next->places[i], homes[i]);
            float weight = expf(-(apart.x * apart.x + apart.y * apart.y) / (2 * nearby * nearby));
            sum = plus(sum, (struct point){weight * motion.x, weight * motion.y});
            total += weight;
        }
        next->places[lost] = plus(homes[lost], (struct point){sum.x / total, sum.y / total});
    }
}

bool key_frame_follow(struct key_frame *key, const struct image *grey)
{
    struct position *next = allocate(1, sizeof *next);
    step_from(key, grey, next);
    view_take(&next->view, grey, next->pose, key->noisy);
    match_to_key(key, next);
    bool kept = next->found > found_min;
    if (kept) {
        carry_lost(next);
        thumbnail_take(&next->thumbnail, grey, next->pose);
        struct point before = key_frame_travel(key), turned = key->now.turn;
        key->now = *next;
        key->now.step = minus(key_frame_travel(key), before);
        struct flow flow = key_frame_flow(key);
        key->now.turn = parallax_turn(&flow);
        key->now.turn_step = hypotf(key->now.turn.x - turned.x, key->now.turn.y - turned.y);
        key->age++;
    }
    free(next);
    return kept;
}

struct flow key_frame_flow(const struct key_frame *key)
{
    struct flow flow;
    for (int i = 0; i < GRID_POINTS; i++) {
        struct point precision = patch_precision(&key->patches[i]);
        float trust = key->now.trust[i];
        flow.motion[i] = minus(key->now.places[i], grid_point(i));
        flow.weight[i] = (struct point){trust * precision.x, trust * precision.y};
    }
    return flow;
}

static const struct point middle = {0, 0.25F};

/* Where a point of the face, given from its middle, now lies in the key's coordinates. */
static struct point moved(const struct key_frame *key, float x, float y)
{
    struct homography back = homography_invert(key->pose);
    struct point start = plus(middle, (struct point){x, y});
    return homography_apply(&back, homography_apply(&key->now.pose, start));
}

struct point key_frame_travel(const struct key_frame *key)
{
    return minus(moved(key, 0, 0), middle);
}

float key_frame_strain(const struct key_frame *key)
{
    struct point across = minus(moved(key, 0.5F, 0), moved(key, -0.5F, 0));
    struct point down = minus(moved(key, 0, 0.5F), moved(key, 0, -0.5F));
    float scale = hypotf(across.x + down.y, across.y - down.x) / 2;
    float squeeze = hypotf(across.x - down.y, across.y + down.x) / scale;
    return hypotf(logf(scale), squeeze);
}
