/* Poor light and poor cameras, laid over a good RGB frame. Each result has been through JPEG. */
#pragma once

#include "common/base/random.h"
#include "core/sighting.h"
#include "vision/image/image.h"

enum lighting {
    LIGHT_AS_IT_IS,
    LIGHT_DIM,       /* a mean level of 20, with photon noise */
    LIGHT_SCREEN,    /* blue, noisy, and falling off around the face */
    LIGHT_BLURRED,   /* by a 45th of the face's width */
    LIGHT_WARM_FACE, /* the surroundings keep their colour */
    LIGHT_WARM,      /* from here on, tints of the whole frame */
    LIGHT_AMBER,
    LIGHT_COOL,
    LIGHT_GREEN,
    LIGHT_MAGENTA,
    LIGHT_GLARING, /* warm, and with much of the red clipped */
    LIGHT_VEILED,  /* blended with orange */
    LIGHT_COUNT
};

extern const char *const lighting_names[LIGHT_COUNT];

/* Whether relight() reads its `face`. */
bool lighting_needs_face(enum lighting lighting);

void relight(struct image *frame, struct box face, enum lighting lighting, struct random *random);
