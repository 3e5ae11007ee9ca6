/* Importing: the models in the archive whose descriptor came with the request go to the accounts of
 * the same names, and their looks are bound to this machine's cameras. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "core/archive.h"
#include "enrolld/admin/binding.h"
#include "enrolld/handlers.h"
#include "enrolld/log.h"
#include "enrolld/owner.h"
#include "enrolld/store.h"

struct importer {
    struct job *job;
    struct binder binder;
    struct model incoming, stored;
    size_t imported, unchanged, unbound, refused; /* looks */
};

static enum outcome bind_looks(struct importer *importer, struct error *error)
{
    struct model *model = &importer->incoming;
    for (struct look *look = model->looks; look < model->looks + model->look_count; look++) {
        struct error why;
        enum outcome outcome = binder_bind(&importer->binder, importer->job, look, &why);
        if (outcome == OUTCOME_NO_CAMERA)
            memset(look->camera, 0, sizeof look->camera);
        else if (outcome != OUTCOME_DONE)
            return STOP(error, outcome, "%s", why.text);
    }
    return OUTCOME_DONE;
}

/* Returns whether the stored model changed. */
static bool merge_look(struct importer *importer, const struct look *look)
{
    const struct job *job = importer->job;
    struct model *stored = &importer->stored;
    struct look *place = model_find(stored, look->label);
    if (place && look_has_samples_of(place, look)) {
        importer->unchanged++;
        return false;
    }
    if (place ? !job->request.force : stored->look_count == LOOKS_MAX) {
        job_note(job, NOTE_NO_PHOTO, "the look '%s' of %s was not imported: %s", look->label,
                 stored->user,
                 place ? "another has that label here; --force replaces it"
                       : "the user has the most looks that there can be");
        importer->refused++;
        return false;
    }
    *(place ? place : &stored->looks[stored->look_count++]) = *look;
    importer->imported++;
    importer->unbound += !look->camera[0];
    return true;
}

/* Call it with the lock held. */
static enum outcome merge_model(struct importer *importer, const struct account *account,
                                bool paused, struct error *error)
{
    const struct job *job = importer->job;
    const char *models = job->settings.models;
    const struct model *incoming = &importer->incoming;
    struct credentials credentials = account_credentials(account);
    struct error why;
    if (owner_load_model(models, account, &credentials, &importer->stored, &why) != OUTCOME_DONE) {
        job_note(job, NOTE_NO_PHOTO, "%s was not imported: %s", account->name, why.text);
        importer->refused += incoming->look_count;
        return OUTCOME_DONE;
    }
    bool changed[LOOKS_MAX] = {false}, any = false;
    for (uint32_t i = 0; i < incoming->look_count; i++)
        any |= changed[i] = merge_look(importer, &incoming->looks[i]);
    /* The pause comes first, so that the user is never on for a moment. */
    if (any && !((!paused || store_set_paused(models, account->uid, true, error)) &&
                 owner_confirm(models, account, &credentials, error) &&
                 store_save_model(models, &importer->stored, error)))
        return OUTCOME_FAULT;
    for (uint32_t i = 0; i < incoming->look_count; i++)
        if (changed[i])
            log_change(job, account->name, &incoming->looks[i], "imported");
    return OUTCOME_DONE;
}

static enum outcome import_user(struct importer *importer, bool paused, struct error *error)
{
    const struct job *job = importer->job;
    struct account account;
    if (!account_find(importer->incoming.user, &account)) {
        job_note(job, NOTE_NO_PHOTO, "%s was not imported: this machine has no such account",
                 importer->incoming.user);
        importer->refused += importer->incoming.look_count;
        return OUTCOME_DONE;
    }
    enum outcome outcome = bind_looks(importer, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    int lock = store_lock(job->settings.models, LOCK_EX, error);
    if (lock < 0)
        return OUTCOME_FAULT;
    outcome = merge_model(importer, &account, paused, error);
    close(lock);
    return outcome;
}

/* With `apply` false it only shows that the archive is whole. */
static enum outcome read_archive(struct importer *importer, FILE *file, bool apply,
                                 struct error *error)
{
    struct archive archive = {.file = file};
    if (fseeko(file, 0, SEEK_SET) != 0)
        return STOP(error, OUTCOME_REFUSED, "not a regular file");
    bool valid = archive_open(&archive, error), paused;
    while (valid && (valid = archive_next(&archive, &importer->incoming, &paused, error)) &&
           importer->incoming.look_count > 0) {
        job_allow_seconds(0);
        enum outcome outcome = job_check_client(importer->job, error);
        if (outcome == OUTCOME_DONE && apply)
            outcome = import_user(importer, paused, error);
        if (outcome != OUTCOME_DONE)
            return outcome;
    }
    accounts_expect(archive.count);
    return valid ? OUTCOME_DONE : OUTCOME_REFUSED;
}

static enum outcome summarise(const struct importer *importer, struct error *error)
{
    if (importer->unbound > 0)
        job_note(importer->job, NOTE_NO_PHOTO,
                 "looks that admit nobody until `wmlrc rebind` finds them a camera: %zu (%s)",
                 importer->unbound,
                 importer->binder.count > 0 ? "none here sees by the same light"
                                            : importer->binder.no_camera.text);
    error_set(error, "Looks imported: %zu; here already: %zu; not imported: %zu",
              importer->imported, importer->unchanged, importer->refused);
    return importer->refused > 0 ? OUTCOME_PARTLY_DONE : OUTCOME_DONE;
}

enum outcome handle_import(struct job *job, struct error *error)
{
    FILE *file = job->descriptors.count == 1 ? fdopen(job->descriptors.fds[0], "r") : NULL;
    if (!file)
        return STOP(error, OUTCOME_REFUSED, "there is no file to read");
    struct importer *importer = allocate(1, sizeof *importer);
    importer->job = job;
    enum outcome outcome = read_archive(importer, file, false, error);
    if (outcome == OUTCOME_DONE)
        outcome = read_archive(importer, file, true, error);
    if (outcome == OUTCOME_DONE)
        outcome = summarise(importer, error);
    free(importer);
    fclose(file);
    return outcome;
}
