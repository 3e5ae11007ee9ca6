/* Capturing a source through a worker: the privileged side's only way to frames. */
#pragma once

#include "common/base/folder.h"
#include "enrolld/lighting.h"
#include "enrolld/source.h"
#include "enrolld/spawn.h"

/* Zero it, and fill in the source and the setup's deadline, matchers and options. */
struct capture {
    struct source source;
    struct setup setup;
    double give_up_at; /* unless 0, waiting ends here and not at the deadline; it may be changed */

    struct greeting greeting;
    struct camera_modes modes; /* of a device, even if it then did not start */
    struct report report;      /* the last, checked */
    size_t frames;             /* ordered so far */

    bool saw_colour;
    bool shuttered; /* the privacy switch ended the capture */

    struct job *job;
    struct worker worker;
    pid_t helper; /* for libcamera, or 0 */
    struct lighting lighting;
    bool asked_privacy;
    unsigned snowy_frames; /* in a row */
    struct photo_paths folder;
    size_t photos_sent;
};

/* Starts the worker and the camera. Call capture_end() whether or not it succeeds. */
enum outcome capture_begin(struct capture *capture, struct job *job, struct error *error);

/* Fetches a report, whose status is CAMERA_OK, or CAMERA_BAD_PHOTO for a frame that cannot be read.
 * Unlit frames are passed over, and a dark infrared camera is lit. OUTCOME_ENDED when the frames or
 * the time have run out. */
enum outcome capture_order(struct capture *capture, enum order_kind kind, enum matcher matcher,
                           struct error *error);

/* Begins an event about the last report. */
void capture_describe(const struct capture *capture, struct event *event);

/* The camera's light goes off, and its emitter is put back as it was. */
void capture_end(struct capture *capture);
