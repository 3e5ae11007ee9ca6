/* Tells a face that moves from a picture that is changed for another. */
#pragma once

#include "vision/nod/key_frame.h"

struct step {
    float likeness, speed, turn;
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

enum continuation {
    CONTINUED,
    JOLTED, /* it may be a cut between similar stills, so no depth may be measured across it */
    CUT,
};

/* Begins a track. */
void continuity_begin(struct continuity *continuity, const struct position *first, bool noisy);

/* Takes each position after the first. Some breaks are known only a frame later. */
enum continuation continuity_step(struct continuity *continuity, const struct position *now);
