#include "enrolld/serve.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "enrolld/access.h"
#include "enrolld/handlers.h"
#include "enrolld/log.h"
#include "enrolld/spawn.h"
#include "enrolld/store.h"

enum { READ_SECONDS = 1 };

static const struct {
    enum outcome (*handle)(struct job *job, struct error *error);
    bool changes; /* the store, or takes something from it */
} kinds[REQUEST_KIND_COUNT] = {
    [REQUEST_CHECK] = {handle_check, false},       [REQUEST_ATTEMPT] = {handle_attempt, false},
    [REQUEST_TEST] = {handle_attempt, false},      [REQUEST_LIST] = {handle_list, false},
    [REQUEST_REMOVE] = {handle_remove, true},      [REQUEST_ENROL] = {handle_enrol, true},
    [REQUEST_IDENTIFY] = {handle_identify, false}, [REQUEST_UNLOCK] = {handle_unlock, true},
    [REQUEST_PAUSE] = {handle_pause, true},        [REQUEST_RESUME] = {handle_resume, true},
    [REQUEST_EXPORT] = {handle_export, true},      [REQUEST_IMPORT] = {handle_import, true},
    [REQUEST_REBIND] = {handle_rebind, true},
};

static bool deserves_a_line(const struct job *job, enum outcome outcome)
{
    enum request_kind kind = job->request.kind;
    /* The tally bounds the first, and the second needs an administrator or a look to remove. */
    if (job->used_camera || (outcome == OUTCOME_DONE && kinds[kind].changes))
        return true;
    if (outcome == OUTCOME_DONE ||
        (kind == REQUEST_CHECK && (outcome == OUTCOME_NOT_ENROLLED || outcome == OUTCOME_PAUSED)))
        return false;
    return (kind != REQUEST_CHECK && is_administrator(job->peer.caller)) || log_has_room();
}

static void reply(const struct job *job, struct answer *answer)
{
    if (deserves_a_line(job, answer->outcome))
        log_job(job, answer);
    answer->magic = WIRE_MAGIC;
    job_send(job, answer, sizeof *answer, &(struct error){0});
}

static void reply_out_of_memory(int status, void *job)
{
    if (status == MEMORY_EXIT_STATUS)
        reply(job, &(struct answer){.reason = {"the service ran out of memory"}});
}

static bool receive_request(struct job *job)
{
    job_allow_seconds(READ_SECONDS);
    /* A descriptor can be made to block whoever closes it, so we take none from ordinary users. */
    struct descriptors *passed = is_administrator(job->peer.uid) ? &job->descriptors : NULL;
    size_t size = packet_receive(job->client, &job->request, sizeof job->request, passed,
                                 job->began + READ_SECONDS);
    bool valid = request_is_valid(&job->request, size);
    if (!valid && size > 0 && log_has_room())
        log_line(LOG_WARNING, "uid %u sent a request that makes no sense", job->peer.caller);
    return valid;
}

static enum outcome handle(struct job *job, const char *config, struct error *error)
{
    if (!settings_load(config, &job->settings, error))
        return OUTCOME_FAULT;
    settings_apply_service(&job->settings, job->request.service);
    enum outcome outcome = access_grant(job, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!store_prepare(job->settings.models, error))
        return OUTCOME_FAULT;
    return kinds[job->request.kind].handle(job, error);
}

void serve(int client, struct peer peer, const char *config)
{
    static struct job job;
    job = (struct job){.client = client, .peer = peer, .began = clock_now(), .lock = -1};
    if (!receive_request(&job))
        return;
    on_exit(reply_out_of_memory, &job);

    struct answer answer = {0};
    answer.outcome = handle(&job, config, &answer.reason);
    if (job.request.kind == REQUEST_CHECK && answer.outcome == OUTCOME_DONE) {
        answer.timeout_ms = (uint32_t)(job.settings.timeout * 1000);
        answer.nod = job.settings.policy.nod;
    }
    reply(&job, &answer);
    if (job.lock >= 0)
        close(job.lock);
    workers_reap();
}
