/* A look: the enrolled sightings of one person, with a label and a camera. */
#pragma once

#include <stdbool.h>

#include "core/sighting.h"

enum {
    LOOK_SAMPLES_MIN = 1,
    LOOK_SAMPLES_MAX = 10,
    LOOK_MASKED_MAX = 5,
    LOOKS_MAX = 5, /* a user */
    LOOK_LABEL_SIZE = 64,
    LOOK_CAMERA_SIZE = 128,
};

/* The light that a camera sees by. */
enum spectrum { SPECTRUM_UNKNOWN, SPECTRUM_COLOUR, SPECTRUM_GREY, SPECTRUM_COUNT };

/* What a camera is asked to deliver. All zeros leaves the choice to the worker. */
struct camera_mode {
    uint32_t format; /* V4L2_PIX_FMT_* */
    uint32_t width, height;
};

struct look {
    char label[LOOK_LABEL_SIZE];
    char camera[LOOK_CAMERA_SIZE]; /* its identity; empty while the look is bound to none */
    struct camera_mode mode;
    enum spectrum spectrum;
    uint8_t extractor[EXTRACTOR_SIZE];
    enum matcher matcher;
    int64_t enrolled_at; /* seconds since 1970 */
    bool photo_check;
    float photo_baseline; /* the bare samples' mean photo score */
    uint32_t sample_count, masked_count;
    float samples[LOOK_SAMPLES_MAX][SIGHTING_VALUES]; /* of the bare face; there is at least one */
    float masked[LOOK_MASKED_MAX][SIGHTING_VALUES];   /* of the same face behind a mask */
};

/* What a worker's vectors come from, for each matcher. */
struct extractors {
    uint8_t of[MATCHER_COUNT][EXTRACTOR_SIZE];
};

/* Whether the look is bound to the camera with this identity. */
bool look_is_on(const struct look *look, const char *camera);

/* Whether this extractor made its samples. No other's vectors can be compared with them. */
bool look_is_from(const struct look *look, const uint8_t extractor[EXTRACTOR_SIZE]);

/* Whether the two are the same enrolment, whatever their labels and cameras. */
bool look_has_samples_of(const struct look *look, const struct look *other);
