/* Running an attempt: frames from a user's cameras go to the core until it gives its verdict. */
#pragma once

#include "core/attempt.h"
#include "enrolld/source.h"

/* Zero it, and fill in all but the last member. */
struct recognition {
    struct model model;
    struct sources sources;
    double deadline;
    bool explained; /* send the client each frame's scores */

    const struct look *admitted; /* after OUTCOME_RECOGNISED, the look in the model that did */
};

/* The verdict as an outcome, or why there is none. It must be the job's turn at the camera.
 * `saw_face` is set either way. */
enum outcome recognition_run(struct recognition *recognition, struct job *job, bool *saw_face,
                             struct error *error);
