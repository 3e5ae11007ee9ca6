#include "vision/nod/depth.h"

#include <math.h>
#include <string.h>

static const float unmoved = 0.03F; /* eye distances: too little travel to be worth measuring */

static const float mask_weight = 0.02F; /* a mask need not move as the face does */

/* Eyes behind holes in a print lie deeper than the paper, as real ones do, so the rest of the face
 * must show this share of the turn by itself. Above a mask too little else is left to ask that. */
static const float share_without_eyes = 0.3F;

static bool is_on_mask(struct point at)
{
    return at.y > 0.4F;
}

static void weigh(struct flow *flow, bool (*is_in_part)(struct point), float weight)
{
    for (int i = 0; i < GRID_POINTS; i++)
        if (is_in_part(grid_point(i))) {
            flow->weight[i].x *= weight;
            flow->weight[i].y *= weight;
        }
}

static float frame_score(const struct key_frame *key, enum cover cover)
{
    struct flow flow = key_frame_flow(key);
    if (cover == COVER_MASK)
        weigh(&flow, is_on_mask, mask_weight);
    struct parallax whole = parallax_measure(&flow);
    /* Few patches are left above a mask, and with fewer still, paper scores more by chance. */
    if (cover == COVER_MASK || whole.score == 0)
        return whole.score * key->now.found;
    weigh(&flow, grid_is_on_eye, 0);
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
    scores[0] = distance > unmoved ? frame_score(key, cover) : 0;

    float sum = 0, highest = 0;
    for (int i = 0; i < DEPTH_FRAMES; i++) {
        sum += scores[i];
        highest = fmaxf(highest, scores[i]);
    }
    return (struct depth){(sum - highest) / (DEPTH_FRAMES - 1), distance};
}
