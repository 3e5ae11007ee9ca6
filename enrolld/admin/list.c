/* Listing users: their looks, and whatever would stop them from logging in. */
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/weights/files.h"
#include "enrolld/admin/lookalike.h"
#include "enrolld/handlers.h"
#include "enrolld/owner.h"
#include "enrolld/readiness.h"
#include "enrolld/source.h"
#include "enrolld/tally.h"

/* Of accounts that the system does not list. Each may be a question to a directory's server. */
enum { LOOK_UPS_MAX = 200 };

struct listing {
    const struct job *job;
    /* What is the same for every user is found once. */
    bool store_has_room, surveyed;
    struct error bad_network; /* empty if there is none */
    struct sources sources;
    struct error no_camera;
    struct membership membership;

    struct index index; /* empty for a list of one user */
    size_t look_ups;
    struct user_batch batch;
};

/* One user. */
struct item {
    struct store_entry file;
    const struct account *account; /* NULL for the one that the model names */
    struct summary *summaries;
    size_t count;
};

/* Not before the first look is met, so that whoever has none cannot make us open the cameras. */
static void survey_machine(struct listing *listing)
{
    const struct settings *settings = &listing->job->settings;
    error_set(&listing->no_camera, "no camera with an enrolled look is present");
    sources_find(settings, NULL, &listing->sources, &listing->no_camera);
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++)
        network_file_check(settings->networks, network_file_names[i], &listing->bad_network);
    membership_load(&listing->membership, &settings->groups);
    listing->surveyed = true;
}

static enum outcome check_looks(const struct listing *listing, const struct item *item,
                                struct error *error)
{
    const struct settings *settings = &listing->job->settings;
    size_t usable = 0, on_camera = 0;
    for (size_t i = 0; i < item->count; i++) {
        const struct look_event *look = &item->summaries[i].look;
        if (!policy_uses(&settings->policy, look->matcher))
            continue;
        usable++;
        if (!sources_include(&listing->sources, look->camera))
            continue;
        on_camera++;
        bool needs_networks = look->matcher == MATCHER_NETWORK ||
                              (look->photo_check && settings->policy.refuse_photos);
        if (needs_networks && listing->bad_network.text[0])
            return STOP(error, OUTCOME_FAULT, "%s", listing->bad_network.text);
    }
    enum outcome outcome = readiness_of_looks(settings, item->count, usable, error);
    if (outcome == OUTCOME_DONE && on_camera == 0)
        return STOP(error, OUTCOME_NO_CAMERA, "%s", listing->no_camera.text);
    return outcome;
}

static enum outcome check_account(const struct listing *listing, const struct item *item,
                                  const struct account *account, struct error *error)
{
    const struct settings *settings = &listing->job->settings;
    struct credentials credentials = account_credentials(account);
    uint64_t digest = credentials.accounts ^ credentials.password;
    if (item->summaries->confirmed != digest) {
        enum outcome outcome =
            owner_check(settings->models, account, &credentials, item->summaries->user, error);
        if (outcome != OUTCOME_DONE)
            return outcome;
        item->summaries->confirmed = digest;
    }
    return readiness_of_account(settings, &listing->membership, account, &credentials, error);
}

static enum outcome find_obstacle(struct listing *listing, const struct item *item,
                                  struct user_event *user)
{
    struct error *error = &user->cause;
    if (item->count == 0)
        return check_looks(listing, item, error);
    if (!listing->surveyed)
        survey_machine(listing);
    const struct account *account = item->account;
    struct account named;
    user->unchecked =
        !account && !account_is_listed(user->name) && ++listing->look_ups > LOOK_UPS_MAX;
    if (!account && !user->unchecked) {
        if (!account_find(user->name, &named) || named.uid != item->file.uid)
            return STOP(error, OUTCOME_OTHER_ACCOUNT, "the account is gone");
        account = &named;
    }
    enum outcome outcome = account ? check_account(listing, item, account, error) : OUTCOME_DONE;
    if (outcome == OUTCOME_DONE)
        outcome = check_looks(listing, item, error);
    if (outcome == OUTCOME_DONE && !listing->store_has_room)
        outcome = readiness_of_store(listing->job->settings.models, item->file.uid, error);
    return outcome;
}

static enum outcome flush(struct listing *listing, struct error *error)
{
    listing->batch.magic = WIRE_MAGIC;
    enum outcome outcome = job_send(listing->job, &listing->batch, sizeof listing->batch, error);
    memset(&listing->batch, 0, sizeof listing->batch);
    job_allow_seconds(0);
    return outcome;
}

/* Whether the model of a user without summaries is damaged, and not just absent. */
static bool describe_damage(const struct listing *listing, uid_t uid, struct user_event *user)
{
    struct model *model = allocate(1, sizeof *model);
    user->damaged = !store_read_model(listing->job->settings.models, uid, model, &user->cause);
    free(model);
    const struct passwd *entry = user->damaged ? getpwuid(uid) : NULL;
    if (!user->name[0])
        text_copy(user->name, sizeof user->name, entry ? entry->pw_name : "?");
    return user->damaged;
}

static enum outcome list_user(struct listing *listing, const struct item *item, struct error *error)
{
    const char *models = listing->job->settings.models;
    struct user_event *user = &listing->batch.users[listing->batch.count++];
    struct tally tally = {0};
    uid_t uid = item->file.uid;
    if (item->account || item->count > 0)
        text_copy(user->name, sizeof user->name,
                  item->account ? item->account->name : item->summaries->user);
    if (item->count > 0 || !describe_damage(listing, uid, user)) {
        user->damaged = item->file.has_tally && !tally_load(models, uid, &tally, &user->cause);
        if (!user->damaged)
            user->obstacle = find_obstacle(listing, item, user);
    }
    user->paused = item->file.paused;
    user->failures = (uint32_t)tally.failures;
    user->locked_seconds = tally_locked_seconds(&tally, tally_now());
    for (size_t i = 0; i < item->count && i < LOOKS_MAX; i++) {
        user->looks[user->look_count++] = item->summaries[i].look;
        const struct summary *other = index_find(&listing->index, item->summaries[i].lookalike);
        if (other)
            text_copy(user->lookalike, sizeof user->lookalike, other->user);
    }
    return listing->batch.count == BATCH_USERS ? flush(listing, error) : OUTCOME_DONE;
}

static enum outcome list_everyone(struct listing *listing, struct error *error)
{
    struct index *index = &listing->index;
    index_open(index, listing->job->settings.models);
    if (listing->job->request.lookalikes)
        lookalike_find_all(index);
    accounts_expect(index->file_count);
    enum outcome outcome = OUTCOME_DONE;
    for (size_t i = 0, next = 0; outcome == OUTCOME_DONE && i < index->file_count; i++) {
        struct item item = {.file = index->files[i], .summaries = index->summaries + next};
        for (; next < index->count && index->summaries[next].uid == item.file.uid; next++)
            item.count++;
        uint64_t confirmed = item.count > 0 ? item.summaries->confirmed : 0;
        outcome = list_user(listing, &item, error);
        index->changes += item.count > 0 && item.summaries->confirmed != confirmed;
    }
    index_close(index, 0);
    return outcome;
}

static enum outcome list_account(struct listing *listing, struct error *error)
{
    const struct job *job = listing->job;
    uid_t uid = job->account.uid;
    struct summary summaries[LOOKS_MAX];
    struct model *model = allocate(1, sizeof *model);
    store_read_model(job->settings.models, uid, model, &(struct error){0});
    index_summarise(model, summaries);
    struct item item = {
        .file = {.uid = uid,
                 .has_tally = true,
                 .paused = store_is_paused(job->settings.models, uid)},
        .account = &job->account,
        .summaries = summaries,
        .count = model->look_count,
    };
    free(model);
    return list_user(listing, &item, error);
}

enum outcome handle_list(struct job *job, struct error *error)
{
    const struct settings *settings = &job->settings;
    struct listing *listing = allocate(1, sizeof *listing);
    listing->job = job;
    struct user_event *everyone = &listing->batch.users[listing->batch.count++];
    everyone->paused = store_is_paused(settings->models, STORE_EVERYONE);
    listing->store_has_room = store_has_room(settings->models, &everyone->cause);

    enum outcome outcome =
        (job->account.uid == STORE_EVERYONE ? list_everyone : list_account)(listing, error);
    if (outcome == OUTCOME_DONE)
        outcome = flush(listing, error);
    membership_free(&listing->membership);
    free(listing);
    return outcome;
}
