#include "enrolld/admin/sampling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "core/enrol.h"
#include "enrolld/capture.h"

enum { VIDEO_SECONDS = 30, SECONDS_A_PHOTO = 10 };

_Static_assert((int)WIRE_PHOTOS_MAX <= (int)CANDIDATES_MAX, "every photo may be a candidate");

struct sampling {
    struct job *job;
    struct capture capture;
    bool has_networks;
    struct enrolment enrolment;
    /* In bulk, masked photos wait here for the look that they will be added to. */
    size_t masked_count;
    struct sighting masked[WIRE_PHOTOS_MAX];
    uint32_t masked_numbers[WIRE_PHOTOS_MAX];
};

/* Offers the next frame, and sets `objection` if it is not taken. The pixel matcher is a poor judge
 * of whether frames show one person, so where there are networks they see each frame first. */
static enum outcome offer_next(struct sampling *sampling, const char **objection,
                               struct error *error)
{
    struct capture *capture = &sampling->capture;
    const struct report *report = &capture->report;
    enum matcher own = sampling->job->request.matcher;
    enum matcher best = sampling->has_networks ? MATCHER_NETWORK : own;
    enum outcome outcome = capture_order(capture, ORDER_SEE, best, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct sighting witness = report->sighting;
    if (sampling->job->request.unbound && own == MATCHER_NETWORK && report->status == CAMERA_OK &&
        !enrolment_objection(&witness, true)) {
        sampling->masked_numbers[sampling->masked_count] = (uint32_t)capture->frames - 1;
        sampling->masked[sampling->masked_count++] = witness;
        return OUTCOME_DONE;
    }
    if (best != own && witness.sight == SIGHT_USABLE)
        outcome = capture_order(capture, ORDER_SEE_AGAIN, own, error);
    if (outcome == OUTCOME_DONE)
        *objection = report->status != CAMERA_OK
                         ? report->error.text
                         : enrolment_offer(&sampling->enrolment, &report->sighting, &witness,
                                           capture->frames - 1);
    return outcome;
}

static enum outcome take_photos(struct sampling *sampling, struct error *error)
{
    const struct capture *capture = &sampling->capture;
    while (capture->frames < sampling->job->descriptors.count) {
        const char *objection = NULL;
        enum outcome outcome = offer_next(sampling, &objection, error);
        if (outcome == OUTCOME_ENDED)
            return STOP(error, OUTCOME_REFUSED, "the photos took too long to read");
        if (outcome != OUTCOME_DONE)
            return outcome;
        if (objection)
            job_note(sampling->job, (uint32_t)capture->frames - 1, "not used: %s", objection);
    }
    return OUTCOME_DONE;
}

static enum outcome take_video(struct sampling *sampling, struct error *error)
{
    const struct enrolment *enrolment = &sampling->enrolment;
    size_t goal = enrolment_goal(enrolment, sampling->job->request.matcher);
    enum outcome outcome = OUTCOME_DONE;
    while (outcome == OUTCOME_DONE && enrolment->views < goal) {
        size_t views = enrolment->views;
        const char *objection = NULL;
        outcome = offer_next(sampling, &objection, error);
        if (outcome != OUTCOME_DONE || sampling->capture.report.sighting.sight == SIGHT_FOLLOWED)
            continue;
        struct event event;
        capture_describe(&sampling->capture, &event);
        event.frame.repeated = !objection && enrolment->views == views;
        event.frame.unfit = objection != NULL;
        event.frame.progress = (uint32_t)enrolment->views;
        event.frame.goal = (uint32_t)goal;
        outcome = job_tell(sampling->job, &event, error);
    }
    return outcome == OUTCOME_ENDED ? OUTCOME_DONE : outcome;
}

static enum outcome take_samples(struct sampling *sampling, const struct source *source,
                                 struct error *error)
{
    struct job *job = sampling->job;
    struct capture *capture = &sampling->capture;
    struct setup *setup = &capture->setup;
    const struct look *bare_look = sampling->enrolment.bare_look;
    bool video = source->kind != SOURCE_REQUEST;
    double timeout = job->settings.timeout;
    capture->source = *source;
    setup->deadline =
        clock_now() + (video ? fmax(VIDEO_SECONDS, timeout)
                             : timeout + SECONDS_A_PHOTO * (double)job->descriptors.count);
    setup->matchers[job->request.matcher] = setup->matchers[MATCHER_NETWORK] = true;
    setup->options.enrolling = true;
    setup->options.photo = !bare_look;
    /* The pixel matcher exists for machines without networks; any other must have these. */
    setup->networks_are_optional = job->request.matcher == MATCHER_PIXELS;
    enum outcome outcome = capture_begin(capture, job, error);
    sampling->has_networks = capture->greeting.has_networks || !setup->networks_are_optional;
    if (outcome == OUTCOME_DONE && bare_look &&
        !look_is_from(bare_look, capture->greeting.extractors.of[bare_look->matcher]))
        outcome = STOP(error, OUTCOME_REFUSED, "another network made the look; enrol again");
    if (outcome == OUTCOME_DONE)
        outcome = (video ? take_video : take_photos)(sampling, error);
    capture_end(capture);
    return outcome;
}

static void name_strangers(const struct sampling *sampling)
{
    const struct enrolment *enrolment = &sampling->enrolment;
    for (size_t i = 0; i < enrolment->count; i++) {
        uint32_t number = (uint32_t)enrolment->numbers[i];
        if (enrolment->stranger[i] && enrolment->source == ENROL_FROM_PHOTOS)
            job_note(sampling->job, number, "not the same person as the rest");
        else if (enrolment->stranger[i])
            job_note(sampling->job, NOTE_NO_PHOTO, "frame %u is not the same person as the rest",
                     number + 1);
    }
}

static void add_waiting_masked(struct sampling *sampling, struct look *look)
{
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    enrolment->source = ENROL_FROM_PHOTOS;
    enrolment->bare_look = look;
    for (size_t i = 0; i < sampling->masked_count; i++) {
        const struct sighting *sighting = &sampling->masked[i];
        const char *objection = enrolment_offer(enrolment, sighting, sighting, i);
        if (objection)
            job_note(sampling->job, sampling->masked_numbers[i], "not used: %s", objection);
    }
    enrolment_finish(enrolment, look, &(struct error){0});
    free(enrolment);
}

enum outcome sampling_run(struct job *job, const struct source *source, struct look *look,
                          struct error *error)
{
    struct sampling *sampling = allocate(1, sizeof *sampling);
    struct enrolment *enrolment = &sampling->enrolment;
    sampling->job = job;
    enrolment->source = source->kind == SOURCE_REQUEST ? ENROL_FROM_PHOTOS : ENROL_FROM_VIDEO;
    enrolment->bare_look = job->request.masked ? look : NULL;
    enum outcome outcome = take_samples(sampling, source, error);
    if (outcome == OUTCOME_DONE && !enrolment_finish(enrolment, look, error)) {
        name_strangers(sampling);
        outcome = STOP(error, OUTCOME_REFUSED, "%s; nothing was stored", error->text);
    }
    if (outcome == OUTCOME_DONE && !job->request.masked) {
        memcpy(look->extractor, sampling->capture.greeting.extractors.of[look->matcher],
               EXTRACTOR_SIZE);
        look->photo_check = sampling->has_networks;
        /* Grey photos may be of any camera. */
        enum spectrum grey = source->kind == SOURCE_REQUEST ? SPECTRUM_UNKNOWN : SPECTRUM_GREY;
        look->spectrum = sampling->capture.saw_colour ? SPECTRUM_COLOUR : grey;
        add_waiting_masked(sampling, look);
    }
    free(sampling);
    return outcome;
}
