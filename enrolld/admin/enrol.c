/* Enrolling: a new look, or masked samples for one that exists, into a user's model. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "enrolld/admin/camera_choice.h"
#include "enrolld/admin/lookalike.h"
#include "enrolld/admin/sampling.h"
#include "enrolld/handlers.h"
#include "enrolld/owner.h"
#include "enrolld/recognition.h"
#include "enrolld/store.h"

enum { PRACTICE_SECONDS = 8 };

static const struct source request_photos = {.kind = SOURCE_REQUEST};

struct draft {
    struct model model; /* as it is stored */
    struct look look;   /* to go into it */
    struct source camera;
};

static enum outcome load_model(const struct job *job, struct model *model, struct error *error)
{
    struct credentials credentials = account_credentials(&job->account);
    return owner_load_model(job->settings.models, &job->account, &credentials, model, error);
}

/* Gives the look the request's label, or a free one. Fails if the model has no room for it. */
static enum outcome choose_label(const struct job *job, struct draft *draft, struct error *error)
{
    char *label = draft->look.label;
    text_copy(label, LOOK_LABEL_SIZE, job->request.label);
    if (*label && model_find(&draft->model, label))
        return OUTCOME_DONE;
    for (int number = 1; !*label || model_find(&draft->model, label); number++)
        snprintf(label, LOOK_LABEL_SIZE, "look-%d", number);
    if (draft->model.look_count == LOOKS_MAX)
        return STOP(error, OUTCOME_REFUSED,
                    "%s has %d looks, which is the most; remove one, or replace it with --label",
                    job->account.name, LOOKS_MAX);
    return OUTCOME_DONE;
}

static void remark_on_photo_check(const struct job *job, const struct look *look)
{
    const char *remark = NULL;
    if (!look->photo_check && look->spectrum != SPECTRUM_GREY)
        remark = "the photo check is off for this look, because its networks are not installed";
    else if (!look->photo_check)
        remark = "the photo check is off for this look, because the camera delivers no colour";
    else if (!job->settings.policy.refuse_photos)
        remark = "the photo check is off in the settings";
    else if (job->descriptors.count == 0 &&
             look->photo_baseline < policy_photo_threshold(&job->settings.policy))
        remark = "warning: the photo check would refuse these frames; try more even light";
    if (remark)
        job_note(job, NOTE_NO_PHOTO, "%s", remark);
}

static enum outcome make_look(struct job *job, struct draft *draft, struct error *error)
{
    struct look *look = &draft->look;
    struct camera_choice choice;
    struct sources present;
    bool from_photos = job->descriptors.count > 0;
    enum outcome outcome = choose_label(job, draft, error);
    /* Photos are judged before the camera is woken, but not before we know that there is one. */
    if (outcome == OUTCOME_DONE)
        outcome = from_photos ? sources_find(&job->settings, NULL, &present, error)
                              : camera_choose(job, &choice, error);
    if (outcome == OUTCOME_DONE)
        outcome = sampling_run(job, from_photos ? &request_photos : &choice.source, look, error);
    if (outcome == OUTCOME_DONE && from_photos)
        outcome = camera_choose(job, &choice, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    /* The face that was enrolled tells more than whatever the camera saw before. */
    if (!from_photos && choice.spectrum != SPECTRUM_COLOUR)
        choice.spectrum = look->spectrum;
    draft->camera = choice.source;
    camera_choice_bind(&choice, look);
    look->photo_check &= look->spectrum != SPECTRUM_GREY;
    remark_on_photo_check(job, look);
    return OUTCOME_DONE;
}

/* A look of the same label keeps its camera, so that running a bulk enrolment again locks nobody
 * out. OUTCOME_UNCHANGED if it has the same samples too. */
static enum outcome make_unbound_look(struct job *job, struct draft *draft, struct error *error)
{
    struct look *look = &draft->look;
    enum outcome outcome = choose_label(job, draft, error);
    if (outcome == OUTCOME_DONE)
        outcome = sampling_run(job, &request_photos, look, error);
    const struct look *old = model_find(&draft->model, look->label);
    if (outcome != OUTCOME_DONE || !old)
        return outcome;
    /* Masked samples that were added by hand stay with their person. */
    if (look->masked_count == 0 && looks_are_alike(look, old)) {
        look->masked_count = old->masked_count;
        memcpy(look->masked, old->masked, sizeof look->masked);
    }
    if (look_has_samples_of(old, look))
        return STOP(error, OUTCOME_UNCHANGED, "The look '%s' for %s is there already", look->label,
                    job->account.name);
    if (old->spectrum == look->spectrum || look->spectrum == SPECTRUM_UNKNOWN) {
        memcpy(look->camera, old->camera, sizeof look->camera);
        look->mode = old->mode;
        look->spectrum = old->spectrum;
        look->photo_check = old->photo_check;
    }
    return OUTCOME_DONE;
}

/* The look with the request's label, or else the newest that can take masked samples. Unless
 * `cameras` is NULL, it must be on one of them. */
static enum outcome choose_look_to_mask(const struct job *job, const struct sources *cameras,
                                        struct draft *draft, struct error *error)
{
    const char *label = job->request.label;
    const struct model *model = &draft->model;
    const struct look *chosen = NULL;
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++)
        if (look->matcher == MATCHER_NETWORK && (!*label || strcmp(label, look->label) == 0) &&
            (!cameras || sources_include(cameras, look->camera)) &&
            (!chosen || look->enrolled_at >= chosen->enrolled_at))
            chosen = look;
    if (!chosen)
        return STOP(error, OUTCOME_REFUSED,
                    "%s has no %slook of the network matcher%s to add masked samples to; "
                    "enrol the bare face first",
                    job->account.name, *label ? "such " : "", cameras ? " on this camera" : "");
    draft->look = *chosen;
    return OUTCOME_DONE;
}

static enum outcome add_masked_samples(struct job *job, struct draft *draft, struct error *error)
{
    struct sources cameras = {.all = {request_photos}};
    bool from_photos = job->descriptors.count > 0;
    enum outcome outcome =
        from_photos ? OUTCOME_DONE : sources_find(&job->settings, NULL, &cameras, error);
    if (outcome == OUTCOME_DONE)
        outcome = choose_look_to_mask(job, from_photos ? NULL : &cameras, draft, error);
    if (outcome == OUTCOME_DONE && !from_photos)
        outcome = source_await_turn(job, clock_now() + job->settings.timeout, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct source *source = cameras.all;
    while (!from_photos && !look_is_on(&draft->look, source->device.identity))
        source++;
    source->mode = draft->look.mode;
    return sampling_run(job, source, &draft->look, error);
}

static enum outcome vet_new_look(const struct job *job, struct draft *draft, struct error *error)
{
    const struct model *model = &draft->model;
    bool comparable = false, alike = false;
    for (const struct look *other = model->looks; other < model->looks + model->look_count;
         other++) {
        comparable |= look_is_from(other, draft->look.extractor);
        alike |= looks_are_alike(&draft->look, other);
    }
    if (comparable && !alike)
        job_note(
            job, NOTE_NO_PHOTO,
            "warning: this look does not match %s's other looks; remove it if it is someone else",
            model->user);
    draft->look.enrolled_at = time(NULL);
    enum outcome outcome = choose_label(job, draft, error);
    return outcome == OUTCOME_DONE ? lookalike_check(job, &draft->look, error) : outcome;
}

/* Call it with the lock held: the model may have changed while the samples were taken. */
static enum outcome save(const struct job *job, struct draft *draft, bool *added,
                         struct error *error)
{
    const char *models = job->settings.models;
    struct model *model = &draft->model;
    enum outcome outcome = load_model(job, model, error);
    if (outcome == OUTCOME_DONE && !job->request.masked)
        outcome = vet_new_look(job, draft, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct look *place = model_find(model, draft->look.label);
    if (job->request.masked && (!place || place->enrolled_at != draft->look.enrolled_at ||
                                strcmp(place->camera, draft->look.camera) != 0))
        return STOP(error, OUTCOME_REFUSED, "the look changed meanwhile; nothing was stored");
    *added = !place;
    *(place ? place : &model->looks[model->look_count++]) = draft->look;
    struct credentials credentials = account_credentials(&job->account);
    return done_if(owner_confirm(models, &job->account, &credentials, error) &&
                   store_save_model(models, model, error));
}

/* An attempt on the new look alone, which admits nobody and is not counted. */
static void practise_nod(struct job *job, const struct draft *draft)
{
    struct recognition *recognition = allocate(1, sizeof *recognition);
    recognition->model.looks[recognition->model.look_count++] = draft->look;
    recognition->sources.all[recognition->sources.count++] = draft->camera;
    recognition->deadline = clock_now() + PRACTICE_SECONDS;
    recognition->explained = true;
    bool saw_face;
    struct error why;
    enum outcome outcome = recognition_run(recognition, job, &saw_face, &why);
    free(recognition);
    if (outcome == OUTCOME_RECOGNISED)
        job_note(job, NOTE_NO_PHOTO, "the nod was seen; that is all that a login needs");
    else
        job_note(job, NOTE_NO_PHOTO,
                 "warning: no nod was seen that would log in (%s); practise with `sudo wmlrc test`",
                 why.text);
}

static enum outcome enrol(struct job *job, struct draft *draft, struct error *error)
{
    const struct look *look = &draft->look;
    bool masked = job->request.masked, added = false;
    enum outcome outcome = load_model(job, &draft->model, error);
    if (outcome == OUTCOME_DONE)
        outcome = (masked                 ? add_masked_samples
                   : job->request.unbound ? make_unbound_look
                                          : make_look)(job, draft, error);
    if (outcome == OUTCOME_DONE)
        outcome = job_check_client(job, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    int lock = store_lock(job->settings.models, LOCK_EX, error);
    if (lock < 0)
        return OUTCOME_FAULT;
    outcome = save(job, draft, &added, error);
    close(lock);
    if (outcome != OUTCOME_DONE)
        return outcome;

    struct event event;
    event_begin(&event, EVENT_LOOK);
    look_describe(look, &event.look);
    job_tell(job, &event, error);
    job_record_look(job, look);
    if (masked)
        return STOP(error, OUTCOME_DONE, "The look '%s' of %s now has %u masked sample%s",
                    look->label, job->account.name, look->masked_count,
                    look->masked_count == 1 ? "" : "s");
    if (job->descriptors.count == 0 && job->settings.policy.nod &&
        policy_uses(&job->settings.policy, look->matcher))
        practise_nod(job, draft);
    return STOP(error, OUTCOME_DONE, "%s the look '%s' for %s: %u sample%s, %s%s",
                added ? "Added" : "Replaced", look->label, job->account.name, look->sample_count,
                look->sample_count == 1 ? "" : "s", look->camera[0] ? "camera " : "no camera yet",
                look->camera);
}

enum outcome handle_enrol(struct job *job, struct error *error)
{
    if (!text_is_plain(job->request.label))
        return STOP(error, OUTCOME_REFUSED, "a label must be UTF-8 with no control characters");
    /* Sampling in bulk has room for a request's photos, not for a camera's frames. */
    if (job->request.unbound && job->descriptors.count == 0)
        return STOP(error, OUTCOME_REFUSED, "enrolling in bulk needs photos");
    job_use_requested_camera(job);
    struct draft *draft = allocate(1, sizeof *draft);
    enum outcome outcome = enrol(job, draft, error);
    free(draft);
    return outcome;
}
