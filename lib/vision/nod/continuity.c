#include "vision/nod/continuity.h"

#include <math.h>

static const float stride = 0.04F; /* in eye distances; a face that moves less in a frame rests */

/* The usual likeness is first guessed from the face's grey level and noise. It rises to any that is
 * seen, and sinks while the face rests. */
static const float likeness_in_light = 0.95F, likeness_when_dim = 0.7F, dim_level = 70;
static const float likeness_decay = 0.015F; /* a frame */
static const float repeated = 0.995F;       /* such likeness says nothing of noise */

/* How far a smooth step may fall below the usual likeness; less, if it is as long as a leap.
 * Noise excuses a leap only once the face has also made a shorter step. */
static const float smooth_drop = 0.07F, leap = 0.15F, leap_drop = 0.03F;

/* A cut falls further still: by this much, and by more for each eye distance of speed, which blurs.
 */
static const float cut_drop = 0.05F, blur_drop = 0.5F, cut_drop_max = 0.18F;

/* So is a step that lies below both of its neighbours by this much, and by more with speed and with
 * noise. */
static const float dip = 0.04F, blur_dip = 0.12F, noise_dip = 0.4F;

/* A cut between two very similar stills dips less than that, but the face turns all at once. The
 * jolt is the product of the two: the dip, less what blur explains, and the degrees by which the
 * turn outdoes its neighbours. It counts for less with speed, because a jerky head does the same.
 */
static const float jolt_max = 0.02F, jolt_blur = 0.3F, neighbour_ratio = 1.5F;
static const float jerking_speed = 0.05F;

void continuity_begin(struct continuity *continuity, const struct position *first, bool noisy)
{
    bool dim = noisy || first->thumbnail.brightness < dim_level;
    float guess = dim ? likeness_when_dim : likeness_in_light;
    float known = continuity->usual_likeness;
    float usual = known > 0 ? fminf(known, guess) : guess;
    *continuity = (struct continuity){
        .usual_likeness = usual, .has_slowed = continuity->has_slowed, .last.likeness = usual};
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

static bool jolted(const struct step *before, const struct step *last, const struct step *now)
{
    float fall = fminf(before->likeness, now->likeness) - last->likeness - jolt_blur * last->speed;
    float jump = last->turn - neighbour_ratio * fmaxf(before->turn, now->turn);
    return fall > 0 && fall * jump > jolt_max * (1 + last->speed / jerking_speed);
}

static bool dipped(const struct step *before, const struct step *last, const struct step *now,
                   float usual)
{
    float around = fminf(fminf(before->likeness, now->likeness), likeness_in_light);
    return around - last->likeness > dip + blur_dip * last->speed + noise_dip * (1 - usual);
}

enum continuation continuity_step(struct continuity *continuity, const struct position *now)
{
    float speed = hypotf(now->step.x, now->step.y), *usual = &continuity->usual_likeness;
    if (now->likeness < repeated)
        *usual = fminf(fmaxf(*usual - (speed < stride ? likeness_decay : 0), now->likeness),
                       likeness_in_light);
    float likeness = fminf(now->likeness, likeness_in_light);
    float excess = *usual - smooth_drop - likeness;
    continuity->has_slowed |= speed < leap;
    float leap_likeness = (continuity->has_slowed ? *usual : likeness_in_light) - leap_drop;
    if (excess <= 0 && (speed < leap || likeness > leap_likeness))
        count_stride(continuity, now->step);
    struct step step = {now->likeness, speed, now->turn_step};
    bool was_cut = dipped(&continuity->before_last, &continuity->last, &step, *usual);
    bool was_jolted = jolted(&continuity->before_last, &continuity->last, &step);
    continuity->before_last = continuity->last;
    continuity->last = step;
    if (was_cut || !(excess < fminf(cut_drop + blur_drop * speed, cut_drop_max)))
        return CUT;
    return was_jolted ? JOLTED : CONTINUED;
}
