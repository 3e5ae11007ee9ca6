/* Removing looks. It needs no proof of whose they are: a doubtful or damaged model goes too. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "enrolld/admin/index.h"
#include "enrolld/handlers.h"
#include "enrolld/tally.h"

static bool has_model(const struct job *job)
{
    return job->account.uid != STORE_EVERYONE &&
           store_stat(job->settings.models, job->account.uid, "model", &(struct stat){0});
}

/* An account that was deleted, renamed or renumbered is known only by the name in its model. */
static enum outcome find_former_account(struct job *job, struct model *model, struct error *error)
{
    size_t count;
    struct store_entry *files = store_list(job->settings.models, &count);
    for (size_t i = 0; i < count; i++) {
        job_allow_seconds(0);
        if (store_read_model(job->settings.models, files[i].uid, model, &(struct error){0}) &&
            model->look_count > 0 && strcmp(model->user, job->request.user) == 0) {
            job->account.uid = files[i].uid;
            text_copy(job->account.name, sizeof job->account.name, model->user);
            break;
        }
    }
    free(files);
    if (job->account.uid == STORE_EVERYONE)
        return STOP(error, OUTCOME_REFUSED, "there is no account named '%s'", job->request.user);
    return OUTCOME_DONE;
}

static enum outcome remove_looks(const struct job *job, struct model *model, struct error *error)
{
    const char *models = job->settings.models, *label = job->request.label;
    const char *name = job->account.name;
    struct error damage;
    bool loaded = store_read_model(models, job->account.uid, model, &damage);
    bool had_none = loaded && model->look_count == 0;
    model->uid = job->account.uid;
    if (!*label || had_none) {
        model->look_count = 0;
    } else if (!loaded) {
        return STOP(error, OUTCOME_FAULT, "%s", damage.text);
    } else {
        struct look *look = model_find(model, label);
        if (!look)
            return STOP(error, OUTCOME_REFUSED, "%s has no look '%s'; see `wmlrc list`", name,
                        label);
        model_remove(model, look);
    }
    /* Even without looks, since saving clears away any draft. */
    if (!store_save_model(models, model, error) ||
        (model->look_count == 0 && !tally_clear(models, model->uid, error)))
        return OUTCOME_FAULT;
    if (had_none)
        return STOP(error, OUTCOME_NOT_ENROLLED, "%s has no looks", name);
    return STOP(error, OUTCOME_DONE, "removed %s", *label ? "this look" : "every look");
}

enum outcome handle_remove(struct job *job, struct error *error)
{
    text_copy(job->look, sizeof job->look, job->request.label);
    int lock = store_lock(job->settings.models, LOCK_EX, error);
    if (lock < 0)
        return OUTCOME_FAULT;
    struct model *model = allocate(1, sizeof *model);
    bool search = is_administrator(job->peer.uid) && !has_model(job);
    enum outcome outcome = search ? find_former_account(job, model, error) : OUTCOME_DONE;
    if (outcome == OUTCOME_DONE)
        outcome = remove_looks(job, model, error);
    free(model);
    close(lock);
    if (outcome == OUTCOME_DONE && !index_forget(job->settings.models, job->account.uid, error))
        return OUTCOME_FAULT;
    return outcome;
}
