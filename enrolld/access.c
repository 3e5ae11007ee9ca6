#include "enrolld/access.h"

#include "enrolld/presence.h"
#include "enrolld/store.h"

static const struct rights {
    bool own;      /* a user who is no administrator may, for their own account */
    bool everyone; /* an administrator may name no account */
    bool gone;     /* or one that no longer exists */
    bool login;    /* the caller must be at the desk */
} rights_of[REQUEST_KIND_COUNT] = {
    [REQUEST_CHECK] = {.own = true, .login = true},
    [REQUEST_ATTEMPT] = {.own = true, .login = true},
    [REQUEST_TEST] = {.own = true, .login = true},
    [REQUEST_LIST] = {.own = true, .everyone = true},
    [REQUEST_REMOVE] = {.own = true, .gone = true},
    [REQUEST_ENROL] = {0},
    [REQUEST_IDENTIFY] = {.everyone = true},
    [REQUEST_UNLOCK] = {0},
    [REQUEST_PAUSE] = {.everyone = true},
    [REQUEST_RESUME] = {.everyone = true},
    [REQUEST_EXPORT] = {.everyone = true},
    [REQUEST_IMPORT] = {.everyone = true},
    [REQUEST_REBIND] = {.everyone = true},
};

static bool is_local(struct job *job)
{
    /* A test admits nobody, and an administrator may use the camera anyway, to enrol. */
    if (job->request.kind == REQUEST_TEST && is_administrator(job->peer.uid))
        return true;
    int agent_socket = job->descriptors.count == 1 ? job->descriptors.fds[0] : -1;
    struct presence presence = presence_of(&job->peer, agent_socket);
    /* The log and its limits go by the person, not by the helper or root process that asks for
     * them. */
    if (!presence.unknown)
        job->peer.caller = presence.caller;
    return !job->request.remote && presence_suffices(presence, job->account.uid);
}

static enum outcome may_log_in(struct job *job, struct error *error)
{
    if (job->settings.refuse.remote && !is_local(job))
        return STOP(error, OUTCOME_REMOTE, "the caller is not in an active local session");
    if (job->account.uid == STORE_EVERYONE)
        return STOP(error, OUTCOME_NOT_ENROLLED, "there is no such account");
    return OUTCOME_DONE;
}

enum outcome access_grant(struct job *job, struct error *error)
{
    const struct rights *rights = &rights_of[job->request.kind];
    const char *user = job->request.user;
    bool exists = *user && account_find(user, &job->account);
    if (!exists)
        job->account = (struct account){.uid = STORE_EVERYONE};

    if (!is_administrator(job->peer.uid) &&
        !(rights->own && exists && job->account.uid == job->peer.uid))
        return STOP(error, OUTCOME_DENIED, "only an administrator may do that; try sudo");
    if (rights->login)
        return may_log_in(job, error);
    if (!exists && !(*user ? rights->gone : rights->everyone))
        return STOP(error, OUTCOME_REFUSED, "there is no account named '%s'", user);
    return OUTCOME_DONE;
}
