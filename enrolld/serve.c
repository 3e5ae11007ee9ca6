#include "enrolld/serve.h"

#include <string.h>

#include "common/base/deadline.h"
#include "common/base/text.h"
#include "enrolld/access.h"
#include "enrolld/handlers.h"
#include "enrolld/log.h"
#include "enrolld/spawn.h"
#include "enrolld/store.h"

enum { READ_SECONDS = 1, SEND_SECONDS = 2 };

static const struct {
    const char *name;
    void (*handle)(struct job *job);
    bool changes; /* the store */
} kinds[REQUEST_KIND_COUNT] = {
    [REQUEST_CHECK] = {"check", handle_check, false},
    [REQUEST_ATTEMPT] = {"attempt", handle_attempt, false},
    [REQUEST_TEST] = {"test", handle_attempt, false},
    [REQUEST_LIST] = {"list", handle_list, false},
    [REQUEST_REMOVE] = {"remove", handle_remove, true},
    [REQUEST_ENROL] = {"enrol", handle_enrol, true},
    [REQUEST_IDENTIFY] = {"identify", handle_identify, false},
    [REQUEST_UNLOCK] = {"unlock", handle_unlock, true},
    [REQUEST_PAUSE] = {"pause", handle_pause, true},
    [REQUEST_RESUME] = {"resume", handle_pause, true},
};

static bool deserves_a_line(const struct job *job)
{
    enum request_kind kind = job->request.kind;
    enum outcome outcome = job->answer.outcome;
    /* The tally bounds the first, and the second needs an administrator or a look to remove. */
    if (job->used_camera || (outcome == OUTCOME_DONE && kinds[kind].changes))
        return true;
    if (outcome == OUTCOME_DONE ||
        (kind == REQUEST_CHECK && (outcome == OUTCOME_NOT_ENROLLED || outcome == OUTCOME_PAUSED)))
        return false;
    return (kind != REQUEST_CHECK && is_administrator(job->peer.caller)) || log_has_room();
}

/* Text that can stand between quotes without ending them. */
static struct printable quotable(const char *text)
{
    struct printable result = printable(text);
    for (char *quote = result.text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return result;
}

static void log_job(const struct job *job, double seconds)
{
    enum outcome outcome = job->answer.outcome;
    /* What is typed for a name that does not exist is often a password. */
    const char *user = job->account.name[0] || outcome == OUTCOME_DONE ? job->request.user : "?";
    log_line(outcome == OUTCOME_FAULT ? LOG_ERR : LOG_NOTICE,
             "%s outcome=%s camera=%s cover=%s time=%.0fms caller=%u user=\"%s\" service=\"%s\" "
             "reason=\"%s\"",
             kinds[job->request.kind].name, outcome_names[outcome], job->used_camera ? "on" : "off",
             job->cover ? job->cover : "none", seconds * 1000, job->peer.caller,
             quotable(user).text, quotable(job->request.service).text,
             quotable(job->answer.reason.text).text);
}

void serve(int client, struct peer peer, const char *config)
{
    static struct job job;
    job.client = client;
    job.peer = peer;
    job.began = clock_now();
    job_allow_seconds(READ_SECONDS);
    /* A descriptor can be made to block whoever closes it, so we take none from ordinary users. */
    size_t size =
        packet_receive(client, &job.request, sizeof job.request,
                       is_administrator(peer.uid) ? &job.photos : NULL, job.began + READ_SECONDS);
    if (!request_is_valid(&job.request, size)) {
        if (size > 0 && log_has_room())
            log_line(LOG_WARNING, "uid %u sent a request that makes no sense", peer.caller);
        return;
    }

    struct error *error = &job.answer.reason;
    if (settings_load(config, &job.settings, error) && access_grant(&job) &&
        store_prepare(job.settings.models, error))
        kinds[job.request.kind].handle(&job);

    if (deserves_a_line(&job))
        log_job(&job, clock_now() - job.began);
    job.answer.magic = WIRE_MAGIC;
    packet_send(client, &job.answer, sizeof job.answer, NULL, clock_now() + SEND_SECONDS);
    workers_reap();
}
