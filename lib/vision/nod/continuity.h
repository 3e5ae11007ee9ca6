/* Tells a face that moves from a picture that is changed for another. */
#pragma once

#include "vision/nod/key_frame.h"

struct step {
    float likeness, speed;
};

/* It starts as zeros. */
struct continuity {
    float usual_likeness; /* between frames, as far as noise allows; it outlasts a track */
    struct step last, before_last;
    bool has_slowed;     /* to less than a leap, in this track or an earlier one */
    struct point stride; /* the smooth motion that is not yet counted */
    /* How far the face has been seen to move smoothly, in eye distances. No step counts for more
     * than a short stride, so a few similar stills do not add up to much. */
    float smooth_travel;
};

/* Begins a track. */
void continuity_begin(struct continuity *continuity, const struct position *first);

/* Takes each position after the first. False if the picture was cut. */
bool continuity_step(struct continuity *continuity, const struct position *now);
