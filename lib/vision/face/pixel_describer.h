/* The pixel matcher's way from a frame to a sighting. It needs only Debian's cascades. */
#pragma once

#include "vision/face/describer.h"
#include "vision/face/pixel_pose.h"

/* Opens pixel_describer's state with other gauges than those compiled in. They must outlive it. */
void *pixel_describer_open(const struct pixel_gauges *gauges, struct error *error);
