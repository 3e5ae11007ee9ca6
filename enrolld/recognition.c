#include "enrolld/recognition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "core/names.h"
#include "core/nod.h"
#include "enrolld/capture.h"

/* How long a camera has to show a face at its first turn, if another is waiting. */
static const double first_turn_seconds = 0.8;

struct run {
    struct recognition *recognition;
    struct job *job;
    struct attempt attempt;
    struct capture capture;
};

static void plan_capture(struct run *run, const struct source *source, double give_up_at)
{
    const struct gallery *gallery = &run->attempt.gallery;
    struct setup *setup = &run->capture.setup;
    run->capture = (struct capture){.source = *source, .give_up_at = give_up_at};
    setup->deadline = run->recognition->deadline;
    setup->options.nod = gallery->policy.nod;
    for (size_t i = 0; i < gallery->count; i++) {
        const struct look *look = gallery->looks[i];
        if (!look_is_on(look, source->device.identity))
            continue;
        setup->matchers[look->matcher] = true;
        setup->options.photo |= policy_checks_photos(&gallery->policy, look);
        setup->photo_if_colour |=
            gallery->policy.refuse_photos && !look->photo_check && look->matcher == MATCHER_NETWORK;
    }
}

/* A camera that delivers colour gets the photo check, whatever it showed at enrolment. */
static void restore_photo_check(struct run *run)
{
    struct model *model = &run->recognition->model;
    for (struct look *look = model->looks; look < model->looks + model->look_count; look++)
        look->photo_check |= look_is_on(look, run->capture.source.device.identity);
}

static enum outcome explain(const struct run *run, const struct progress *nearest, double seconds,
                            struct error *error)
{
    const struct report *report = &run->capture.report;
    const struct policy *policy = &run->attempt.gallery.policy;
    if (report->status == CAMERA_BAD_PHOTO) {
        job_note(run->job, NOTE_NO_PHOTO, "a frame was skipped: %s", report->error.text);
        return OUTCOME_DONE;
    }
    struct event event;
    struct frame_event *frame = &event.frame;
    capture_describe(&run->capture, &event);
    frame->goal = ATTEMPT_RUN;
    frame->nod = policy->nod;
    frame->depth = fminf(1, nod_progress(&report->sighting));
    frame->seconds[FRAME_STAGES - 1] = (float)seconds;
    if (nearest) {
        const struct comparison *last = &nearest->last;
        frame->progress = nearest->run;
        frame->modules = last->score.modules;
        memcpy(frame->weights, last->score.weights, sizeof frame->weights);
        frame->score = last->score.value;
        frame->threshold = last->threshold;
        frame->photo_checked = policy_checks_photos(policy, last->look);
        frame->photo = report->sighting.photo;
        frame->photo_threshold = policy_photo_threshold(policy);
        text_copy(frame->label, sizeof frame->label, last->look->label);
    }
    return job_tell(run->job, &event, error);
}

static enum outcome take_report(struct run *run, struct error *error)
{
    const struct report *report = &run->capture.report;
    const struct progress *nearest = NULL;
    double start = clock_now();
    if (report->status == CAMERA_OK) {
        if (report->colour)
            restore_photo_check(run);
        if (report->sighting.sight != SIGHT_NO_FACE && report->sighting.sight != SIGHT_DARK)
            run->capture.give_up_at = 0;
        nearest = attempt_see(&run->attempt, &report->sighting);
    }
    return run->recognition->explained ? explain(run, nearest, clock_now() - start, error)
                                       : OUTCOME_DONE;
}

/* Shows the next frame to each matcher. */
static enum outcome see_frame(struct run *run, struct error *error)
{
    struct capture *capture = &run->capture;
    enum order_kind kind = ORDER_SEE;
    for (enum matcher matcher = 0; matcher < MATCHER_COUNT; matcher++) {
        if (!capture->setup.matchers[matcher])
            continue;
        enum outcome outcome = capture_order(capture, kind, matcher, error);
        if (outcome == OUTCOME_DONE)
            outcome = take_report(run, error);
        if (outcome != OUTCOME_DONE || capture->report.status != CAMERA_OK ||
            attempt_is_settled(&run->attempt))
            return outcome;
        kind = ORDER_SEE_AGAIN;
    }
    return OUTCOME_DONE;
}

/* OUTCOME_DONE if the attempt is settled. A camera that shows a face is not given up. */
static enum outcome use_camera(struct run *run, const struct source *source, double give_up_at,
                               struct error *error)
{
    struct capture *capture = &run->capture;
    plan_capture(run, source, give_up_at);
    enum outcome outcome = capture_begin(capture, run->job, error);
    if (outcome == OUTCOME_DONE &&
        !attempt_use_camera(&run->attempt, source->device.identity, &capture->greeting.extractors))
        outcome = STOP(error, OUTCOME_FAULT, "another network made the looks; enrol again");
    while (outcome == OUTCOME_DONE && !attempt_is_settled(&run->attempt))
        outcome = see_frame(run, error);
    capture_end(capture);
    return outcome;
}

static bool is_camera_failure(enum outcome outcome)
{
    return outcome == OUTCOME_NO_CAMERA || outcome == OUTCOME_CAMERA_BUSY;
}

/* Each camera but the last gets a short turn. Then, from the last on, those that work share the
 * rest of the time, since a camera or its user may have been slow to wake. OUTCOME_DONE if any
 * camera worked to the end of its turn; otherwise the first one's failure. */
static enum outcome use_cameras(struct run *run, struct error *error)
{
    const struct sources *sources = &run->recognition->sources;
    double deadline = run->recognition->deadline;
    bool finished[DEVICES_MAX] = {false};
    size_t unfinished = sources->count;
    enum outcome result = STOP(error, OUTCOME_NO_CAMERA, "the camera did not start in time");
    for (size_t turn = 0; unfinished > 0 && clock_now() < deadline; turn++) {
        size_t index = turn % sources->count;
        if (finished[index])
            continue;
        bool short_turn = turn + 1 < sources->count;
        double share = (deadline - clock_now()) / (double)unfinished;
        double seconds = short_turn && share > first_turn_seconds ? first_turn_seconds : share;
        struct error cause;
        enum outcome outcome = use_camera(run, &sources->all[index],
                                          unfinished > 1 ? clock_now() + seconds : 0, &cause);
        if (outcome == OUTCOME_DONE)
            return outcome;
        if (outcome != OUTCOME_ENDED && !is_camera_failure(outcome))
            return STOP(error, outcome, "%s", cause.text);
        if (outcome == OUTCOME_ENDED && (run->capture.frames > 0 || unfinished == 1))
            result = OUTCOME_DONE;
        else if (outcome != OUTCOME_ENDED && result != OUTCOME_DONE && unfinished == sources->count)
            result = STOP(error, outcome, "%s", cause.text);
        finished[index] = !short_turn || outcome != OUTCOME_ENDED;
        unfinished -= finished[index];
    }
    return result;
}

enum outcome recognition_run(struct recognition *recognition, struct job *job, bool *saw_face,
                             struct error *error)
{
    static const enum outcome outcomes[VERDICT_COUNT] = {
        [VERDICT_NO_FACE] = OUTCOME_NO_FACE,
        [VERDICT_TOO_DARK] = OUTCOME_TOO_DARK,
        [VERDICT_TOO_FAR] = OUTCOME_TOO_FAR,
        [VERDICT_HIDDEN] = OUTCOME_COVER_REFUSED,
        [VERDICT_COVER_REFUSED] = OUTCOME_COVER_REFUSED,
        [VERDICT_NOT_RECOGNISED] = OUTCOME_NOT_RECOGNISED,
        [VERDICT_NO_NOD] = OUTCOME_NO_NOD,
        [VERDICT_PHOTO] = OUTCOME_PHOTO,
        [VERDICT_RECOGNISED] = OUTCOME_RECOGNISED,
    };
    struct run *run = allocate(1, sizeof *run);
    struct attempt *attempt = &run->attempt;
    const struct model *model = &recognition->model;
    run->recognition = recognition;
    run->job = job;
    attempt->gallery.policy = job->settings.policy;
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++)
        if (policy_uses(&job->settings.policy, look->matcher) &&
            sources_include(&recognition->sources, look->camera))
            gallery_add(&attempt->gallery, look);

    enum outcome outcome = use_cameras(run, error);
    enum verdict verdict = attempt_verdict(attempt);
    if (outcome == OUTCOME_DONE)
        outcome = STOP(error, outcomes[verdict], "%s", attempt_reason(attempt));
    const struct source *first = &recognition->sources.all[0];
    if (outcome == OUTCOME_TOO_DARK && first->kind == SOURCE_DEVICE)
        error_set(error, "%s; %s", attempt_reason(attempt), lighting_advice(&first->device));
    recognition->admitted = attempt->admitted;
    *saw_face = verdict != VERDICT_NO_FACE && verdict != VERDICT_TOO_DARK;
    if (*saw_face)
        job->cover = verdict == VERDICT_HIDDEN ? "both" : cover_names[attempt->cover];
    gallery_free(&attempt->gallery);
    free(run);
    return outcome;
}
