/* A login: whether the user may try, the tally around the attempt, and the last check before anyone
 * is admitted. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "enrolld/handlers.h"
#include "enrolld/owner.h"
#include "enrolld/readiness.h"
#include "enrolld/recognition.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"

/* Loads the model, less the looks that the policy does not use. */
static enum outcome load_model(const struct job *job, struct model *model, struct error *error)
{
    const struct settings *settings = &job->settings;
    struct stat status;
    if (!store_stat(settings->models, job->account.uid, "model", &status))
        return readiness_of_looks(settings, 0, 0, error);
    struct credentials credentials = account_credentials(&job->account);
    struct membership membership;
    membership_load(&membership, &settings->groups);
    enum outcome outcome =
        readiness_of_account(settings, &membership, &job->account, &credentials, error);
    membership_free(&membership);
    if (outcome == OUTCOME_DONE)
        outcome = owner_load_model(settings->models, &job->account, &credentials, model, error);
    if (outcome != OUTCOME_DONE)
        return outcome;

    uint32_t enrolled = model->look_count;
    for (uint32_t i = enrolled; i-- > 0;)
        if (!policy_uses(&settings->policy, model->looks[i].matcher))
            model_remove(model, &model->looks[i]);
    outcome = readiness_of_looks(settings, enrolled, model->look_count, error);
    if (outcome == OUTCOME_DONE && (store_is_paused(settings->models, STORE_EVERYONE) ||
                                    store_is_paused(settings->models, job->account.uid)))
        return STOP(error, OUTCOME_PAUSED, "paused; `sudo wmlrc on` resumes it");
    return outcome;
}

static enum outcome prepare(const struct job *job, struct recognition *recognition,
                            struct error *error)
{
    enum outcome outcome = load_model(job, &recognition->model, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    return sources_find(&job->settings, &recognition->model, &recognition->sources, error);
}

static enum outcome check_tally(const struct tally *tally, struct error *error)
{
    double now = tally_now();
    unsigned seconds = tally_locked_seconds(tally, now);
    bool minutes = seconds >= 120;
    if (seconds > 0)
        return STOP(error, OUTCOME_LOCKED_OUT, "locked out for %u %s after too many failures",
                    minutes ? (seconds + 59) / 60 : seconds, minutes ? "min" : "s");
    if (!tally_has_camera_time(tally, now))
        return STOP(error, OUTCOME_CAMERA_BUSY, "the camera is busy: too many attempts just now");
    return OUTCOME_DONE;
}

enum outcome handle_check(struct job *job, struct error *error)
{
    const char *models = job->settings.models;
    struct recognition *recognition = allocate(1, sizeof *recognition);
    enum outcome outcome = prepare(job, recognition, error);
    free(recognition);
    if (outcome == OUTCOME_DONE)
        outcome = readiness_of_store(models, job->account.uid, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct tally tally;
    return tally_load(models, job->account.uid, &tally, error) ? check_tally(&tally, error)
                                                               : OUTCOME_FAULT;
}

static bool still_has(const struct model *model, const struct look *admitted)
{
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++)
        if (look_is_on(look, admitted->camera) && look_has_samples_of(look, admitted))
            return true;
    return false;
}

/* The user may have been paused, locked or removed while the camera looked. The lock is held until
 * the answer has gone, so that once `wmlrc off` or `wmlrc remove` returns, nobody gets in. */
static enum outcome confirm(struct job *job, const struct look *admitted, struct error *error)
{
    job->lock = store_lock(job->settings.models, LOCK_SH, error);
    if (job->lock < 0)
        return OUTCOME_FAULT;
    struct model *model = allocate(1, sizeof *model);
    enum outcome outcome = load_model(job, model, error);
    if (outcome == OUTCOME_DONE && admitted && !still_has(model, admitted))
        outcome = STOP(error, OUTCOME_NOT_RECOGNISED, "not recognised");
    free(model);
    return outcome;
}

/* The failure is written down before the camera starts, and taken back only afterwards, so that
 * nothing is saved by killing the client or us. */
static enum outcome attempt_with_tally(struct job *job, struct recognition *recognition, int fd,
                                       struct tally tally, struct error *error)
{
    struct tally charged = tally;
    charged.failures++;
    charged.failed_at = tally_now();
    if (!tally_write(fd, &charged, error))
        return OUTCOME_FAULT;
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); /* on its way to the disk while we look */

    double start = clock_now();
    bool saw_face;
    enum outcome outcome = recognition_run(recognition, job, &saw_face, error);
    /* After a refusal too, or the answer would tell whether the face matched. */
    if (outcome == OUTCOME_RECOGNISED || outcome_refuses_face(outcome)) {
        enum outcome now = confirm(job, recognition->admitted, error);
        outcome = now == OUTCOME_DONE ? outcome : now;
    }

    if (outcome == OUTCOME_RECOGNISED) {
        job_record_look(job, recognition->admitted);
        tally.failures = 0;
    } else if (saw_face || outcome == OUTCOME_CANCELLED) {
        tally.failures++;
        tally.failed_at = tally_now();
    }
    if (!is_administrator(job->peer.caller))
        tally_use_camera(&tally, clock_now() - start, tally_now());
    /* If this fails the charge stands, which is the safe side. */
    tally_write(fd, &tally, &(struct error){0});
    if (tally.failures == charged.failures)
        fdatasync(fd); /* a power cut must not undo the failure */
    return outcome;
}

static enum outcome attempt(struct job *job, struct recognition *recognition, struct error *error)
{
    enum outcome outcome = prepare(job, recognition, error);
    if (outcome == OUTCOME_DONE)
        outcome = source_await_turn(job, job->began + job->settings.timeout / 2, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct tally tally;
    int fd = tally_open(job->settings.models, job->account.uid, &tally, error);
    if (fd < 0)
        return OUTCOME_FAULT;
    outcome = check_tally(&tally, error);
    if (outcome == OUTCOME_DONE)
        outcome = attempt_with_tally(job, recognition, fd, tally, error);
    close(fd);
    return outcome;
}

enum outcome handle_attempt(struct job *job, struct error *error)
{
    job_allow_seconds(job->settings.timeout);
    struct recognition *recognition = allocate(1, sizeof *recognition);
    recognition->deadline = job->began + job->settings.timeout;
    /* Scores would let a stranger climb towards a match, so only an administrator sees them. */
    recognition->explained = job->request.kind == REQUEST_TEST && is_administrator(job->peer.uid);
    enum outcome outcome = attempt(job, recognition, error);
    free(recognition);
    return outcome;
}
