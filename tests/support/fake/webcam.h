/* A V4L2 driver in user space, under the real libv4l2. That library makes its ioctls through
 * syscall(), so a program that links this file has its syscall() replaced. */
#pragma once

#include <linux/videodev2.h>

#include "tests/support/card.h"

struct webcam_mode {
    uint32_t format, width, height, frames_per_second;
};

enum { WEBCAM_MODES_MAX = 8 };

struct webcam {
    /* Set by the test. */
    struct webcam_mode modes[WEBCAM_MODES_MAX]; /* those of one format stand together */
    int padding;
    bool full_range;
    unsigned long failing_request; /* fails with `failure`, `failures` times */
    int failure, failures;
    const struct image *upcoming; /* is shot once the queue has been found empty */

    /* Read by the test. */
    struct webcam_mode mode;
    bool streaming;
    int unexpected_requests; /* such as the writing of a control */
};

extern struct webcam webcam;

/* Starts afresh as `model`, and returns its descriptor. */
int webcam_plug_in(struct webcam model);

/* Fills the next queued buffer. Without one the frame is dropped, as a driver would. */
void webcam_send(struct bytes frame, uint32_t flags);

/* The scene in the current mode. */
struct bytes webcam_pack(const struct image *scene);
void webcam_shoot(const struct image *scene);
