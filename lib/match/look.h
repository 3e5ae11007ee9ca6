/* A look: the enrolled sightings of one person, with a label and a camera. */
#pragma once

#include <stdbool.h>

#include "sighting.h"

enum {
    LOOK_SAMPLES_MIN = 3,
    LOOK_SAMPLES_MAX = 10,
    LOOKS_MAX = 5, /* a user */
    LOOK_LABEL_SIZE = 64,
    LOOK_CAMERA_SIZE = 128,
};

struct look {
    char label[LOOK_LABEL_SIZE];
    char camera[LOOK_CAMERA_SIZE];
    uint8_t maker[MAKER_SIZE];
    enum matcher matcher;
    int64_t enrolled_at; /* seconds since 1970 */
    bool photo_check;
    float photo_baseline; /* the samples' mean photo score */
    uint32_t sample_count;
    float samples[LOOK_SAMPLES_MAX][SIGHTING_VALUES];
};
