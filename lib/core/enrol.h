/* Enrolment: from sightings to the samples of a look. A poor probe merely fails, but a poor look
 * resembles every stranger whose frames are as poor, so each sighting must pass a gate. */
#pragma once

#include "common/base/error.h"
#include "core/samples.h"

enum enrolment_source {
    ENROL_FROM_PHOTOS,
    ENROL_FROM_VIDEO, /* frames that repeat a view are kept only as a last resort */
    ENROL_TO_MEASURE, /* no gate: a test set's photos are taken as they are */
};

enum { OBJECTIONS_MAX = 2 * (SIGHT_COUNT + FLAW_COUNT) };

struct objection {
    const char *text;
    unsigned count;
};

/* It is large: allocate() it, and set the first two members. */
struct enrolment {
    enum enrolment_source source;
    /* To take masked samples, the look that they are for. NULL takes bare ones for a new look. */
    const struct look *bare_look;

    size_t count;
    size_t views; /* the first this many candidates differ enough from each other */
    struct sighting candidates[CANDIDATES_MAX];
    struct sighting witnesses[CANDIDATES_MAX]; /* in the order in which they came */
    size_t numbers[CANDIDATES_MAX];            /* of the witnesses, as they were offered */
    bool stranger[CANDIDATES_MAX];             /* for each witness, once enrolment has finished */
    struct objection objections[OBJECTIONS_MAX];
};

/* Why the sighting is unfit to be a bare or a masked sample, or NULL. */
const char *enrolment_objection(const struct sighting *sighting, bool masked);

/* Takes the sighting as a candidate, or returns why not. The `witness` is the same frame as the
 * best matcher at hand saw it, which may be the sighting itself: it decides whether the frames show
 * one person. `number` is the caller's name for the frame. */
const char *enrolment_offer(struct enrolment *enrolment, const struct sighting *sighting,
                            const struct sighting *witness, size_t number);

/* How many different views are worth waiting for. */
size_t enrolment_goal(const struct enrolment *enrolment, enum matcher matcher);

/* Puts the most varied candidates into the look: its bare samples, matcher and photo baseline, or
 * its masked samples. Fails, and leaves it alone, if there are none or they show several people. */
bool enrolment_finish(struct enrolment *enrolment, struct look *look, struct error *error);
