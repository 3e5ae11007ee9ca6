/* What fake cameras face, and what comes of enrolling and logging in on them. */
#pragma once

#include "common/wire/wire.h"
#include "core/look.h"
#include "tests/support/fake/webcam.h"

enum lighting {
    IN_COLOUR,
    IN_INFRARED,
    STROBED_BY_DAY, /* every other frame has daylight alone */
};

/* Some of a gt person's photos, none of which enrol_gt() uses. */
void show_person(struct webcam *webcam, const char *person, enum lighting lighting);

/* The frames in a folder. */
void show_clip(struct webcam *webcam, const char *folder, enum lighting lighting);

/* A picture file, with a sensor's noise in each channel. */
void show_picture(struct webcam *webcam, const char *path);

/* Sends black in every mode. */
void show_darkness(struct webcam *webcam);

/* The newest look of the account that runs the tests. Valid until the next call. */
const struct look *newest_look(void);

/* An attempt by that account has this outcome, and `reason` in its text. */
void assert_attempt(enum outcome outcome, const char *reason);

/* Enrols gt's s01 from three photos, on `camera` unless that is NULL. Returns wmlrc's status. */
int enrol_on(const char *camera, const char *label);
