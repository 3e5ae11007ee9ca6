/* Listing users: their looks, and whatever would stop them from logging in. */
#include <pwd.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/weights/files.h"
#include "enrolld/handlers.h"
#include "enrolld/owner.h"
#include "enrolld/readiness.h"
#include "enrolld/source.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"

struct listing {
    const struct job *job;
    /* What is the same for every user is found once. */
    bool store_has_room;
    struct error bad_network; /* empty if there is none */
    struct sources sources;
    struct error no_camera;
    struct model model;
};

static enum outcome check_looks(const struct listing *listing, struct error *error)
{
    const struct settings *settings = &listing->job->settings;
    const struct model *model = &listing->model;
    size_t usable = 0, on_camera = 0;
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++) {
        if (!policy_uses(&settings->policy, look->matcher))
            continue;
        usable++;
        if (!sources_include(&listing->sources, look->camera))
            continue;
        on_camera++;
        bool needs_networks =
            look->matcher == MATCHER_NETWORK || policy_checks_photos(&settings->policy, look);
        if (needs_networks && listing->bad_network.text[0])
            return STOP(error, OUTCOME_FAULT, "%s", listing->bad_network.text);
    }
    enum outcome outcome = readiness_of_looks(settings, model->look_count, usable, error);
    if (outcome == OUTCOME_DONE && on_camera == 0)
        return STOP(error, OUTCOME_NO_CAMERA, "%s", listing->no_camera.text);
    return outcome;
}

static enum outcome find_obstacle(const struct listing *listing, const struct account *account,
                                  struct error *error)
{
    const struct settings *settings = &listing->job->settings;
    if (listing->model.look_count == 0)
        return check_looks(listing, error);
    struct credentials credentials = account_credentials(account);
    enum outcome outcome =
        owner_check(settings->models, account, &credentials, listing->model.user, error);
    if (outcome == OUTCOME_DONE)
        outcome = readiness_of_account(settings, &credentials, error);
    if (outcome == OUTCOME_DONE)
        outcome = check_looks(listing, error);
    if (outcome == OUTCOME_DONE && !listing->store_has_room)
        outcome = readiness_of_store(settings->models, account->uid, error);
    return outcome;
}

/* Begins the event about a user, or about everyone. */
static void describe_user(const struct job *job, uid_t uid, const char *name, struct event *event)
{
    struct tally tally;
    struct error error;
    event_begin(event, EVENT_USER);
    if (!tally_load(job->settings.models, uid, &tally, &error))
        text_copy(event->user.fault, sizeof event->user.fault, error.text);
    text_copy(event->user.name, sizeof event->user.name, name);
    event->user.paused = store_is_paused(job->settings.models, uid);
    event->user.failures = (uint32_t)tally.failures;
    event->user.locked_seconds = tally_locked_seconds(&tally, tally_now());
}

static enum outcome tell_user(const struct listing *listing, const struct event *event,
                              struct error *error)
{
    const struct model *model = &listing->model;
    enum outcome outcome = job_tell(listing->job, event, error);
    for (uint32_t i = 0; outcome == OUTCOME_DONE && i < model->look_count; i++)
        outcome = job_tell_look(listing->job, &model->looks[i], error);
    return outcome;
}

/* Without an `account`, it is the one that the model names. */
static enum outcome list_user(struct listing *listing, uid_t uid, const struct account *account,
                              struct error *error)
{
    const struct job *job = listing->job;
    struct model *model = &listing->model;
    struct event event;
    struct error damage;
    if (!store_read_model(job->settings.models, uid, model, &damage)) {
        const struct passwd *entry = getpwuid(uid);
        describe_user(job, uid, entry ? entry->pw_name : "?", &event);
        text_copy(event.user.fault, sizeof event.user.fault, damage.text);
        event.user.cause = damage;
        return tell_user(listing, &event, error);
    }
    if (!account && model->look_count == 0) /* it was removed meanwhile */
        return OUTCOME_DONE;

    struct account named;
    describe_user(job, uid, account ? account->name : model->user, &event);
    if (!account && account_find(model->user, &named) && named.uid == uid)
        account = &named;
    if (account)
        event.user.obstacle = find_obstacle(listing, account, &event.user.cause);
    else
        event.user.obstacle = STOP(&event.user.cause, OUTCOME_OTHER_ACCOUNT, "the account is gone");
    return tell_user(listing, &event, error);
}

static enum outcome list_everyone(struct listing *listing, struct error *error)
{
    size_t count;
    uid_t *uids = store_list(listing->job->settings.models, &count);
    enum outcome outcome = OUTCOME_DONE;
    for (size_t i = 0; outcome == OUTCOME_DONE && i < count; i++) {
        job_allow_seconds(0);
        outcome = list_user(listing, uids[i], NULL, error);
    }
    free(uids);
    return outcome;
}

enum outcome handle_list(struct job *job, struct error *error)
{
    struct listing *listing = allocate(1, sizeof *listing);
    listing->job = job;
    error_set(&listing->no_camera, "no camera with an enrolled look is present");
    sources_find(&job->settings, NULL, &listing->sources, &listing->no_camera);
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++)
        network_file_check(job->settings.networks, network_file_names[i], &listing->bad_network);

    struct event everyone;
    struct error cause;
    describe_user(job, STORE_EVERYONE, "", &everyone);
    listing->store_has_room = store_has_room(job->settings.models, &cause);
    if (!listing->store_has_room)
        text_copy(everyone.user.fault, sizeof everyone.user.fault, cause.text);

    enum outcome outcome = job_tell(job, &everyone, error);
    if (outcome == OUTCOME_DONE)
        outcome = job->account.uid == STORE_EVERYONE
                      ? list_everyone(listing, error)
                      : list_user(listing, job->account.uid, &job->account, error);
    free(listing);
    return outcome;
}
