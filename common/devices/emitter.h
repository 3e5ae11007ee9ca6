/* The face-authentication control of Microsoft's extensions to USB Video Class 1.5, which lights
 * the emitter of many infrared cameras. It is the only control that wmlrc ever writes: probing
 * vendors' controls has left cameras dead. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

/* Where a camera's USB descriptors say that the control is. */
struct emitter_unit {
    uint8_t id;      /* 0 if they do not advertise it */
    uint8_t streams; /* how many video streams share the unit */
};

/* Reads the descriptors of the video control interface with that number. */
struct emitter_unit emitter_find_unit(const uint8_t *descriptors, size_t size, unsigned interface);

enum emitter_state {
    EMITTER_FIXED, /* the control allows no change, or its answers depart from the specification */
    EMITTER_OFF,
    EMITTER_ON,
};

/* Asks the open camera, and writes nothing. */
enum emitter_state emitter_query(int fd, uint8_t unit);

/* Writes the other mode that the camera allows; do so before the stream starts. Returns a
 * descriptor, or -1. Once that is closed, even by this process's death, a child process stops the
 * stream on `fd`, puts the original value back and exits. The caller reaps it. */
int emitter_switch(int fd, uint8_t unit, struct error *error);
