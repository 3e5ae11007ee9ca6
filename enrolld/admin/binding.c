#include "enrolld/admin/binding.h"

#include <stdlib.h>

#include "common/base/memory.h"

static bool has_spectrum(const struct binder *binder, enum spectrum spectrum)
{
    for (size_t i = 0; i < binder->count; i++)
        if (binder->choices[i].spectrum == spectrum)
            return true;
    return false;
}

static enum outcome try_cameras(struct binder *binder, struct job *job, struct error *error)
{
    struct sources sources;
    struct job *narrowed = allocate(1, sizeof *narrowed);
    enum outcome outcome = sources_find(&job->settings, NULL, &sources, &binder->no_camera);
    for (size_t i = 0; i < sources.count && outcome != OUTCOME_CANCELLED; i++) {
        *narrowed = *job;
        text_copy(narrowed->settings.camera.device, sizeof job->settings.camera.device,
                  source_name(job, &sources.all[i]));
        struct camera_choice choice;
        outcome = camera_choose(narrowed, &choice, &binder->no_camera);
        if (outcome == OUTCOME_DONE && !has_spectrum(binder, choice.spectrum))
            binder->choices[binder->count++] = choice;
        job->used_camera |= narrowed->used_camera;
    }
    free(narrowed);
    source_end_turn();
    binder->tried = true;
    if (outcome == OUTCOME_CANCELLED)
        return STOP(error, outcome, "%s", binder->no_camera.text);
    return OUTCOME_DONE;
}

/* The first format did not record it, but left the photo check off for a grey camera. */
static enum spectrum spectrum_of(const struct look *look)
{
    bool was_grey = look->matcher == MATCHER_NETWORK && !look->photo_check;
    return look->spectrum == SPECTRUM_UNKNOWN && was_grey ? SPECTRUM_GREY : look->spectrum;
}

/* A look of unknown spectrum, from grey photos, goes to a colour camera if there is one. */
static const struct camera_choice *choice_for(const struct binder *binder, enum spectrum spectrum)
{
    const struct camera_choice *possible = NULL;
    enum spectrum wanted = spectrum == SPECTRUM_UNKNOWN ? SPECTRUM_COLOUR : spectrum;
    for (const struct camera_choice *choice = binder->choices;
         choice < binder->choices + binder->count; choice++) {
        if (choice->spectrum == wanted)
            return choice;
        /* A grey look has no photo check, and the camera may be a colour one that faces a wall. */
        bool may_suit = choice->spectrum == SPECTRUM_UNKNOWN &&
                        (spectrum != SPECTRUM_GREY || choice->source.kind == SOURCE_FOLDER);
        if (!possible && (may_suit || spectrum == SPECTRUM_UNKNOWN))
            possible = choice;
    }
    return possible;
}

enum outcome binder_bind(struct binder *binder, struct job *job, struct look *look,
                         struct error *error)
{
    enum outcome outcome = binder->tried ? OUTCOME_DONE : try_cameras(binder, job, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (binder->count == 0)
        return STOP(error, OUTCOME_NO_CAMERA, "%s", binder->no_camera.text);
    enum spectrum spectrum = spectrum_of(look);
    const struct camera_choice *choice = choice_for(binder, spectrum);
    if (!choice)
        return STOP(error, OUTCOME_NO_CAMERA, "it is %s, and no camera here is; enrol again",
                    spectrum == SPECTRUM_GREY ? "infrared" : "in colour");
    camera_choice_bind(choice, look);
    if (look->spectrum == SPECTRUM_UNKNOWN)
        look->spectrum = spectrum;
    /* Whatever an imported look says, the networks that made it can check a colour camera. */
    look->photo_check =
        look->spectrum != SPECTRUM_GREY && (look->photo_check || look->matcher == MATCHER_NETWORK);
    return OUTCOME_DONE;
}
