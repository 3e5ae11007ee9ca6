/* Pausing and resuming face login, and ending a lock-out. */
#include "enrolld/handlers.h"
#include "enrolld/owner.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"

static bool set_paused(struct job *job, bool paused, struct error *error)
{
    job->lock = store_lock(job->settings.models, LOCK_EX, error);
    return job->lock >= 0 &&
           store_set_paused(job->settings.models, job->account.uid, paused, error);
}

enum outcome handle_pause(struct job *job, struct error *error)
{
    return done_if(set_paused(job, true, error));
}

enum outcome handle_resume(struct job *job, struct error *error)
{
    const char *models = job->settings.models;
    if (!set_paused(job, false, error))
        return OUTCOME_FAULT;
    if (store_is_paused(models, STORE_EVERYONE))
        job_note(job, NOTE_NO_PHOTO, "face login is still off for everyone; run `wmlrc on`");
    if (!job->request.force || job->account.uid == STORE_EVERYONE)
        return OUTCOME_DONE;
    struct credentials credentials = account_credentials(&job->account);
    if (!owner_confirm(models, &job->account, &credentials, error))
        return OUTCOME_FAULT;
    return STOP(error, OUTCOME_DONE, "confirmed as the person who was enrolled");
}

enum outcome handle_unlock(struct job *job, struct error *error)
{
    return done_if(tally_clear(job->settings.models, job->account.uid, error));
}
