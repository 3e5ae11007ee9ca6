/* The frames of a fake camera that plays scenes in real time. */
#pragma once

#include "tests/support/fake/webcam.h"

/* Sends the frames that have come due since the last call. Returns the seconds until the next. */
double sensor_catch_up(struct webcam *webcam);

/* Forgets the frames that were packed for the last stream. */
void sensor_reset(struct webcam *webcam);
