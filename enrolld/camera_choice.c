#include "enrolld/camera_choice.h"

#include <stdlib.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "enrolld/capture.h"

enum { LIT_FRAMES_WANTED = 5 };

/* Learns the spectrum from the camera's own frames. It stays unknown if none is lit. */
static enum outcome try_camera(struct job *job, struct camera_choice *choice, struct error *error)
{
    struct capture *capture = allocate(1, sizeof *capture);
    capture->source = choice->source;
    capture->setup.deadline = clock_now() + job->settings.timeout;
    choice->spectrum = SPECTRUM_UNKNOWN;
    enum outcome outcome = capture_begin(capture, job, error);
    for (unsigned lit = 0; outcome == OUTCOME_DONE && lit < LIT_FRAMES_WANTED &&
                           choice->spectrum != SPECTRUM_COLOUR;) {
        outcome = capture_order(capture, ORDER_GLANCE, MATCHER_NETWORK, error);
        if (outcome == OUTCOME_DONE && capture->report.lit) {
            choice->spectrum = capture->report.colour ? SPECTRUM_COLOUR : SPECTRUM_GREY;
            lit++;
        }
    }
    capture_end(capture);
    free(capture);
    return outcome == OUTCOME_ENDED ? OUTCOME_DONE : outcome;
}

enum outcome camera_choose(struct job *job, struct camera_choice *choice, struct error *error)
{
    struct sources sources;
    enum outcome outcome = sources_find(&job->settings, NULL, &sources, error);
    if (outcome == OUTCOME_DONE)
        outcome = source_await_turn(job, clock_now() + job->settings.timeout, error);
    for (size_t i = 0; outcome == OUTCOME_DONE && i + 1 < sources.count; i++) {
        choice->source = sources.all[i];
        struct error cause;
        enum outcome tried = try_camera(job, choice, &cause);
        bool dark = choice->spectrum == SPECTRUM_UNKNOWN && choice->source.device.infrared;
        if (tried == OUTCOME_DONE && !dark)
            return tried;
        if (tried != OUTCOME_DONE && tried != OUTCOME_NO_CAMERA)
            return STOP(error, tried, "%s", cause.text);
        job_note(job, NOTE_NO_PHOTO, "passed over %s: %s", choice->source.device.path,
                 tried == OUTCOME_DONE ? "its frames are dark" : cause.text);
    }
    if (outcome != OUTCOME_DONE)
        return outcome;
    choice->source = sources.all[sources.count - 1];
    return try_camera(job, choice, error);
}

void camera_choice_bind(const struct camera_choice *choice, struct look *look)
{
    text_copy(look->camera, sizeof look->camera, choice->source.device.identity);
    look->mode = choice->source.mode;
    look->spectrum = choice->spectrum;
}
