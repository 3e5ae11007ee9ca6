/* Exporting: users' models into the archive whose descriptor came with the request. A second
 * descriptor holds the users' names, each ended by a NUL; without it, everyone goes. */
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "core/archive.h"
#include "enrolld/handlers.h"
#include "enrolld/log.h"
#include "enrolld/owner.h"
#include "enrolld/store.h"

enum { NAMES_BYTES_MAX = 16 << 20 };

struct exporter {
    const struct job *job;
    struct archive archive;
    struct model model;
    size_t left_out;
};

/* A leaver's face must not reach whoever has that name on the other machine. */
static void add_user(struct exporter *exporter, const char *name)
{
    const struct job *job = exporter->job;
    const char *models = job->settings.models;
    struct account account;
    struct error why = {"there is no such account"};
    bool loaded = false;
    job_allow_seconds(0);
    if (account_find(name, &account)) {
        struct credentials credentials = account_credentials(&account);
        loaded = owner_load_model(models, &account, &credentials, &exporter->model, &why) ==
                     OUTCOME_DONE &&
                 (exporter->model.look_count > 0 || FAIL(&why, "not enrolled"));
    }
    if (!loaded) {
        job_note(job, NOTE_NO_PHOTO, "%s was left out: %s", name, why.text);
        exporter->left_out++;
        return;
    }
    archive_add(&exporter->archive, &exporter->model, store_is_paused(models, account.uid));
    log_change(job, account.name, NULL, "exported");
}

static bool add_named(struct exporter *exporter, int fd, struct error *error)
{
    size_t size, count = 0;
    char *names = file_read(fd, NAMES_BYTES_MAX, &size, error);
    if (!names)
        return false;
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        accounts_expect(++count);
        add_user(exporter, name);
    }
    free(names);
    return true;
}

static void add_everyone(struct exporter *exporter)
{
    const struct job *job = exporter->job;
    size_t count;
    struct store_entry *files = store_list(job->settings.models, &count);
    accounts_expect(count);
    for (size_t i = 0; i < count; i++) {
        struct error why;
        char name[MODEL_USER_SIZE];
        struct account account;
        bool found = store_read_model(job->settings.models, files[i].uid, &exporter->model, &why);
        text_copy(name, sizeof name, exporter->model.user);
        if (found && account_find(name, &account) && account.uid == files[i].uid) {
            add_user(exporter, name);
            continue;
        }
        if (found)
            error_set(&why, "%s was left out: the account is gone", name);
        job_note(job, NOTE_NO_PHOTO, "%s", why.text);
        exporter->left_out++;
    }
    free(files);
}

enum outcome handle_export(struct job *job, struct error *error)
{
    const struct descriptors *passed = &job->descriptors;
    FILE *file = passed->count > 0 ? fdopen(passed->fds[0], "w") : NULL;
    if (!file)
        return STOP(error, OUTCOME_REFUSED, "there is no file to write");
    struct exporter *exporter = allocate(1, sizeof *exporter);
    exporter->job = job;
    exporter->archive.file = file;
    archive_start(&exporter->archive);
    bool written = true;
    if (passed->count > 1)
        written = add_named(exporter, passed->fds[1], error);
    else
        add_everyone(exporter);
    written = written && archive_finish(&exporter->archive, error);
    size_t count = exporter->archive.count, left_out = exporter->left_out;
    free(exporter);
    fclose(file);
    if (!written)
        return OUTCOME_FAULT;
    if (count == 0)
        return STOP(error, OUTCOME_REFUSED, "there is nobody to export");
    if (left_out > 0)
        return STOP(error, OUTCOME_PARTLY_DONE, "Users exported: %zu; left out: %zu", count,
                    left_out);
    return STOP(error, OUTCOME_DONE, "Users exported: %zu", count);
}
