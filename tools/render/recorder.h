/* Writes frames into a folder that can be played as a camera, with a camera's faults. */
#pragma once

#include "common/base/error.h"
#include "common/base/random.h"
#include "vision/image/image.h"

/* Zero it and set the folder, which must exist, and what else is wanted. */
struct recorder {
    const char *folder;
    bool grey;
    bool dim;    /* a third of the light, and much noise */
    bool tinted; /* as under a warm lamp */
    bool strobe; /* a black frame follows each */
    int turns;   /* quarter turns clockwise */
    float noise; /* in grey levels */
    struct random random;

    int count;
    bool failed;
    struct error error;
};

/* Takes over the frame. */
void recorder_add(struct recorder *recorder, struct image frame);
