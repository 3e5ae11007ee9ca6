/* Rebinding: looks whose camera is gone, or that have none yet, get one that is present. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "enrolld/admin/binding.h"
#include "enrolld/handlers.h"
#include "enrolld/log.h"
#include "enrolld/store.h"

struct rebinding {
    struct job *job;
    struct sources usable;
    size_t device_count; /* with "auto": also those behind a closed lid, which are not gone */
    struct device devices[DEVICES_MAX];
    struct binder binder;
    struct model model;
    size_t bound, left;
};

static bool needs_camera(const struct rebinding *rebinding, const struct look *look)
{
    if (rebinding->job->request.unbound)
        return !look->camera[0];
    for (size_t i = 0; i < rebinding->device_count; i++)
        if (rebinding->devices[i].behind_closed_lid &&
            look_is_on(look, rebinding->devices[i].identity))
            return false;
    return !sources_include(&rebinding->usable, look->camera);
}

/* Only the looks as they were read are changed: the cameras may have taken seconds to try. */
static enum outcome save_binding(const struct job *job, uid_t uid, const struct look *bound,
                                 struct error *error)
{
    const char *models = job->settings.models;
    int lock = store_lock(models, LOCK_EX, error);
    if (lock < 0)
        return OUTCOME_FAULT;
    struct model *model = allocate(1, sizeof *model);
    bool saved = store_read_model(models, uid, model, error);
    struct look *look = model_find(model, bound->label);
    if (saved && look && look_has_samples_of(look, bound)) {
        *look = *bound;
        saved = store_save_model(models, model, error);
        if (saved)
            log_change(job, model->user, look, "bound to this camera");
    }
    free(model);
    close(lock);
    return done_if(saved);
}

static enum outcome rebind_model(struct rebinding *rebinding, uid_t uid, struct error *error)
{
    struct job *job = rebinding->job;
    struct model *model = &rebinding->model;
    struct error cause;
    job_allow_seconds(0);
    if (!store_read_model(job->settings.models, uid, model, &cause)) {
        job_note(job, NOTE_NO_PHOTO, "%s", cause.text);
        rebinding->left++;
    }
    for (struct look *look = model->looks; look < model->looks + model->look_count; look++) {
        if (!needs_camera(rebinding, look))
            continue;
        enum outcome outcome = binder_bind(&rebinding->binder, job, look, &cause);
        if (outcome == OUTCOME_DONE)
            outcome = save_binding(job, uid, look, &cause);
        if (outcome != OUTCOME_DONE && (outcome != OUTCOME_NO_CAMERA || !rebinding->binder.count))
            return STOP(error, outcome, "%s", cause.text);
        if (outcome != OUTCOME_DONE)
            job_note(job, NOTE_NO_PHOTO, "the look '%s' of %s was not bound: %s", look->label,
                     model->user, cause.text);
        rebinding->bound += outcome == OUTCOME_DONE;
        rebinding->left += outcome != OUTCOME_DONE;
    }
    return job_check_client(job, error);
}

static enum outcome rebind_all(struct rebinding *rebinding, struct error *error)
{
    const struct job *job = rebinding->job;
    if (job->account.uid != STORE_EVERYONE)
        return rebind_model(rebinding, job->account.uid, error);
    size_t count;
    struct store_entry *files = store_list(job->settings.models, &count);
    enum outcome outcome = OUTCOME_DONE;
    for (size_t i = 0; outcome == OUTCOME_DONE && i < count; i++)
        outcome = rebind_model(rebinding, files[i].uid, error);
    free(files);
    return outcome;
}

enum outcome handle_rebind(struct job *job, struct error *error)
{
    struct rebinding *rebinding = allocate(1, sizeof *rebinding);
    rebinding->job = job;
    sources_find(&job->settings, NULL, &rebinding->usable, &(struct error){0});
    if (!job->settings.camera.device[0])
        rebinding->device_count = devices_list(rebinding->devices);
    job_use_requested_camera(job);
    enum outcome outcome = rebind_all(rebinding, error);
    size_t bound = rebinding->bound, left = rebinding->left;
    free(rebinding);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (left > 0)
        return STOP(error, OUTCOME_PARTLY_DONE, "Looks bound to a camera: %zu; not bound: %zu",
                    bound, left);
    if (bound == 0)
        return STOP(error, OUTCOME_DONE, "No look needs a camera");
    return STOP(error, OUTCOME_DONE, "Looks bound to a camera: %zu", bound);
}
