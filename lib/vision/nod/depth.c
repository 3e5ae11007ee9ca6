#include "vision/nod/depth.h"

#include <math.h>
#include <string.h>

#include "common/base/memory.h"

static const float unmoved = 0.03F; /* eye distances: too little travel to be worth measuring */

/* A mask may fit closely and show the nose's depth, or need not move as the face does. So the face
 * is measured whole, and again with the patches below the mask's top counting for little. */
static const float mask_weight = 0.03F;
static const struct {
    float top, gain;
} mask_tries[] = {{INFINITY, 1.1F}, {0.4F, 0.9F}};

/* Eyes behind holes in a print lie deeper than the paper, as real ones do, so the rest of the face
 * must show this share of the turn by itself. Above a mask too little else is left to ask that. */
static const float share_without_eyes = 0.3F;

/* Blur and foreshortening shift the patches of a flat picture too. So a frame counts for less once
 * the face moves fast, in eye distances a frame, or has been stretched far from its key. */
static const float blurring_speed = 0.08F, misleading_strain = 0.1F;

/* A head pivots about the neck, so the face goes the way that it turns, unless the body moves. */
static const float contrary_discount = 0.7F;

static float reliability(const struct key_frame *key)
{
    float blur = hypotf(key->now.step.x, key->now.step.y) / blurring_speed;
    float strain = key_frame_strain(key) / misleading_strain;
    struct point travel = key_frame_travel(key), turn = key->now.turn;
    float discount = travel.x * turn.x + travel.y * turn.y < 0 ? contrary_discount : 1;
    return discount / ((1 + blur * blur) * (1 + strain * strain));
}

static float masked_score(const struct key_frame *key)
{
    float best = 0;
    for (size_t try = 0; try < COUNT_OF(mask_tries); try++) {
        struct flow flow = key_frame_flow(key);
        for (int i = 0; i < GRID_POINTS; i++)
            if (grid_point(i).y > mask_tries[try].top) {
                flow.weight[i].x *= mask_weight;
                flow.weight[i].y *= mask_weight;
            }
        best = fmaxf(best, mask_tries[try].gain * parallax_measure(&flow).score);
    }
    return key->now.found * best; /* with fewer patches, paper scores more by chance */
}

static float unmasked_score(const struct key_frame *key)
{
    struct flow flow = key_frame_flow(key);
    struct parallax whole = parallax_measure(&flow);
    if (whole.score == 0)
        return 0;
    for (int i = 0; i < GRID_POINTS; i++)
        if (grid_is_on_eye(grid_point(i)))
            flow.weight[i] = (struct point){0, 0};
    return parallax_measure(&flow).degrees > share_without_eyes * whole.degrees ? whole.score : 0;
}

struct depth depth_measure(const struct key_frame *key, enum cover cover,
                           struct depth_history *history)
{
    if (history->cover != cover)
        *history = (struct depth_history){.cover = cover};
    struct point travel = key_frame_travel(key);
    float distance = hypotf(travel.x, travel.y), *scores = history->scores;
    memmove(scores + 1, scores, (DEPTH_FRAMES - 1) * sizeof *scores);
    scores[0] = 0;
    if (distance > unmoved)
        scores[0] =
            reliability(key) * (cover == COVER_MASK ? masked_score(key) : unmasked_score(key));

    float sum = 0, highest = 0;
    for (int i = 0; i < DEPTH_FRAMES; i++) {
        sum += scores[i];
        highest = fmaxf(highest, scores[i]);
    }
    return (struct depth){(sum - highest) / (DEPTH_FRAMES - 1), distance};
}
