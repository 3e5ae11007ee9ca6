/* Watching a source through a worker: the privileged side's only way to frames. */
#pragma once

#include "common/base/folder.h"
#include "enrolld/source.h"
#include "enrolld/spawn.h"

/* Zero it, and fill in the source and the setup's deadline, matchers and options. */
struct watch {
    struct source source;
    struct setup setup;

    struct greeting greeting;
    struct report report; /* the last, checked */
    size_t frames;        /* ordered so far */
    bool failed; /* the job was stopped; otherwise a false means that frames or time ran out */

    struct job *job;
    struct worker worker;
    struct photo_paths folder;
};

/* Starts the worker and the camera. Call watch_end() whether or not it succeeds. */
bool watch_begin(struct watch *watch, struct job *job);

/* Fetches a report. Its status is CAMERA_OK, or CAMERA_BAD_PHOTO for a frame that cannot be read.
 */
bool watch_order(struct watch *watch, enum order_kind kind, enum matcher matcher);

/* Begins an event about the last report. */
void watch_describe(const struct watch *watch, struct event *event);

/* The camera's light goes off. */
void watch_end(struct watch *watch);
