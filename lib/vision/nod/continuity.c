#include "vision/nod/continuity.h"

#include <math.h>

static const float stride = 0.04F; /* in eye distances; a face that moves less in a frame rests */

/* The usual likeness is first guessed from the face's grey level. It rises to any that is seen, and
 * sinks while the face rests. */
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

/* A waved screen that cuts between two very similar stills dips less, but it dips between steps
 * that move with hardly any change. Repeated frames do not move, so a video that has them is
 * spared. */
static const float faint_dip = 0.03F, faint_dip_ratio = 3.5F;
static const float moving_speed = 0.01F, waving_speed = 0.2F;

void continuity_begin(struct continuity *continuity, const struct position *first)
{
    float guess = first->thumbnail.brightness < dim_level ? likeness_when_dim : likeness_in_light;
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

static bool dipped_faintly(const struct step *before, const struct step *last,
                           const struct step *now)
{
    float around = fminf(before->likeness, now->likeness);
    return fminf(before->speed, now->speed) > moving_speed && last->speed < waving_speed &&
           last->likeness < around - faint_dip &&
           1 - last->likeness > faint_dip_ratio * (1 - around);
}

static bool dipped(const struct step *before, const struct step *last, const struct step *now,
                   float usual)
{
    float around = fminf(fminf(before->likeness, now->likeness), likeness_in_light);
    return around - last->likeness > dip + blur_dip * last->speed + noise_dip * (1 - usual) ||
           dipped_faintly(before, last, now);
}

bool continuity_step(struct continuity *continuity, const struct position *now)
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
    struct step step = {now->likeness, speed};
    bool was_cut = dipped(&continuity->before_last, &continuity->last, &step, *usual);
    continuity->before_last = continuity->last;
    continuity->last = step;
    return !was_cut && excess < fminf(cut_drop + blur_drop * speed, cut_drop_max);
}
