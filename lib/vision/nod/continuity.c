#include "vision/nod/continuity.h"

#include <math.h>

static const float stride = 0.04F; /* in eye distances; a face that moves less in a frame rests */

/* The usual likeness is first guessed from the face's grey level. It rises to any that is seen, and
 * sinks while the face rests. */
static const float likeness_in_light = 0.95F, likeness_when_dim = 0.7F, dim_level = 70;
static const float likeness_decay = 0.015F; /* a frame */
static const float repeated = 0.995F;       /* such likeness says nothing of noise */

/* A smooth step falls no further than this below the usual likeness. */
static const float smooth_drop = 0.07F;

/* How much further blur can take it, for each eye distance of speed: in a burst of fast motion, and
 * in a single step between smooth ones. */
static const float burst_drop = 0.5F, lone_drop = 0.1F, burst_drop_min = 0.02F;
static const float burst_drop_max = 0.17F;

void continuity_begin(struct continuity *continuity, const struct position *first)
{
    float guess = first->thumbnail.brightness < dim_level ? likeness_when_dim : likeness_in_light;
    float known = continuity->usual_likeness;
    *continuity = (struct continuity){.usual_likeness = known > 0 ? fminf(known, guess) : guess};
}

static void count_stride(struct continuity *continuity, struct point step)
{
    continuity->stride.x += step.x;
    continuity->stride.y += step.y;
    if (hypotf(continuity->stride.x, continuity->stride.y) >= stride) {
        continuity->stride = (struct point){0, 0};
        continuity->smooth_travel += stride;
    }
}

bool continuity_step(struct continuity *continuity, const struct position *now)
{
    float speed = hypotf(now->step.x, now->step.y), *usual = &continuity->usual_likeness;
    if (now->likeness < repeated)
        *usual = fminf(fmaxf(*usual - (speed < stride ? likeness_decay : 0), now->likeness),
                       likeness_in_light);
    float excess = *usual - smooth_drop - now->likeness;
    if (excess <= 0) {
        continuity->rough = false;
        count_stride(continuity, now->step);
        return !continuity->doubtful;
    }
    continuity->doubtful = !continuity->rough && excess > lone_drop * speed;
    continuity->rough = true;
    return excess < fminf(burst_drop_min + burst_drop * speed, burst_drop_max);
}
