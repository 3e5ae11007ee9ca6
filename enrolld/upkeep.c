/* The requests that need no camera. */
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "enrolld/handlers.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"

static void finish(struct job *job)
{
    job->answer = (struct answer){.outcome = OUTCOME_DONE};
}

static bool tell_look(struct job *job, const struct look *look)
{
    struct event event;
    event_begin(&event, EVENT_LOOK);
    text_copy(event.look.label, sizeof event.look.label, look->label);
    text_copy(event.look.camera, sizeof event.look.camera, look->camera);
    event.look.enrolled_at = look->enrolled_at;
    event.look.matcher = look->matcher;
    event.look.samples = look->sample_count;
    event.look.photo_check = look->photo_check;
    return job_tell(job, &event);
}

/* `model` has been read, unless there is a `fault`. */
static bool tell_user(struct job *job, uid_t uid, const char *name, const struct model *model,
                      const char *fault)
{
    struct tally tally;
    struct error error;
    if (!tally_load(job->settings.models, uid, &tally, &error) && !fault)
        fault = error.text;
    struct event event;
    event_begin(&event, EVENT_USER);
    text_copy(event.user.name, sizeof event.user.name, name);
    text_copy(event.user.fault, sizeof event.user.fault, fault ? fault : "");
    event.user.paused = store_is_paused(job->settings.models, uid);
    event.user.failures = (uint32_t)tally.failures;
    event.user.locked_seconds = tally_locked_seconds(&tally, tally_now());
    bool told = job_tell(job, &event);
    for (uint32_t i = 0; told && model && i < model->look_count; i++)
        told = tell_look(job, &model->looks[i]);
    return told;
}

static bool list_account(struct job *job, struct model *model)
{
    struct error error;
    bool loaded = store_load_model(job->settings.models, &job->account, model, &error);
    return tell_user(job, job->account.uid, job->account.name, loaded ? model : NULL,
                     loaded ? NULL : error.text);
}

/* Goes by the names in the models: a look-up for each could take minutes with a directory. */
static bool list_everyone(struct job *job, struct model *model)
{
    size_t count;
    uid_t *uids = store_list(job->settings.models, &count);
    bool told = true;
    for (size_t i = 0; told && i < count; i++) {
        struct error error;
        job_allow_seconds(0);
        if (store_read_model(job->settings.models, uids[i], model, &error)) {
            told = model->look_count == 0 || tell_user(job, uids[i], model->user, model, NULL);
        } else {
            const struct passwd *entry = getpwuid(uids[i]);
            told = tell_user(job, uids[i], entry ? entry->pw_name : "?", NULL, error.text);
        }
    }
    free(uids);
    return told;
}

void handle_list(struct job *job)
{
    struct model *model = allocate(1, sizeof *model);
    if (tell_user(job, STORE_EVERYONE, "", NULL, NULL) &&
        (job->account.uid == STORE_EVERYONE ? list_everyone : list_account)(job, model))
        finish(job);
    free(model);
}

/* An account that was deleted or renamed is known only by the name in its model. */
static bool find_former_account(struct job *job, struct model *model)
{
    size_t count;
    uid_t *uids = store_list(job->settings.models, &count);
    for (size_t i = 0; job->account.uid == STORE_EVERYONE && i < count; i++) {
        job_allow_seconds(0);
        if (store_read_model(job->settings.models, uids[i], model, &(struct error){0}) &&
            model->look_count > 0 && strcmp(model->user, job->request.user) == 0) {
            job->account.uid = uids[i];
            text_copy(job->account.name, sizeof job->account.name, model->user);
        }
    }
    free(uids);
    return job->account.uid != STORE_EVERYONE ||
           STOP(job, OUTCOME_REFUSED, "there is no account named '%s'", job->request.user);
}

static bool remove_looks(struct job *job, struct model *model)
{
    const char *label = job->request.label, *name = job->account.name;
    struct error *error = &job->answer.reason;
    bool loaded = store_load_model(job->settings.models, &job->account, model, error);
    if (loaded && model->look_count == 0) /* saving that clears away any draft */
        return store_save_model(job->settings.models, model, error) &&
               STOP(job, OUTCOME_NOT_ENROLLED, "%s has no looks", name);
    if (!*label) { /* a damaged model goes too */
        model->uid = job->account.uid;
        model->look_count = 0;
    } else if (loaded) {
        struct look *look = model_find(model, label);
        if (!look)
            return STOP(job, OUTCOME_REFUSED, "%s has no look '%s'; see `wmlrc list`", name, label);
        size_t later = (size_t)(&model->looks[--model->look_count] - look);
        memmove(look, look + 1, later * sizeof *look);
    } else {
        return false;
    }
    return store_save_model(job->settings.models, model, error);
}

void handle_remove(struct job *job)
{
    struct model *model = allocate(1, sizeof *model);
    if (store_lock(job->settings.models, &job->answer.reason) &&
        (job->account.uid != STORE_EVERYONE || find_former_account(job, model)) &&
        remove_looks(job, model))
        finish(job);
    free(model);
}

void handle_unlock(struct job *job)
{
    if (tally_clear(job->settings.models, job->account.uid, &job->answer.reason))
        finish(job);
}

void handle_pause(struct job *job)
{
    const char *models = job->settings.models;
    bool pausing = job->request.kind == REQUEST_PAUSE;
    if (!store_lock(models, &job->answer.reason) ||
        !store_set_paused(models, job->account.uid, pausing, &job->answer.reason))
        return;
    if (!pausing && store_is_paused(models, STORE_EVERYONE))
        job_note(job, NOTE_NO_PHOTO, "face login is still off for everyone; run `wmlrc on`");
    finish(job);
}
