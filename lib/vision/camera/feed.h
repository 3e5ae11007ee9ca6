/* The packets between the worker and a helper that runs a camera for it. For each byte that the
 * worker sends, the helper replies once, as soon as it has a frame that it has not sent before. */
#pragma once

#include <stdint.h>

#include "common/base/error.h"

/* With CAMERA_OK, a descriptor travels with it: the newest frame, as a picture file. */
struct feed_reply {
    uint32_t status; /* CAMERA_OK, CAMERA_BUSY or CAMERA_FAILED */
    struct error error;
};
