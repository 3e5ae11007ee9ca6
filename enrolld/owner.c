#include "enrolld/owner.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "enrolld/store.h"

/* The record in UID.owner: the credentials at the last check. All zeros before the first. */
struct owner {
    uint64_t password, accounts;
    uint64_t replaced; /* 1 once the account was seen to be new */
};

static bool load(const char *folder, uid_t uid, struct owner *owner)
{
    *owner = (struct owner){0};
    int fd = store_open(folder, uid, "owner", O_RDONLY, &(struct error){0});
    if (fd < 0)
        return errno == ENOENT;
    bool whole = record_read(fd, owner, sizeof *owner);
    close(fd);
    return whole;
}

static bool save(const char *folder, uid_t uid, struct owner owner, struct error *error)
{
    int fd = store_open(folder, uid, "owner", O_RDWR | O_CREAT, error);
    if (fd < 0)
        return false;
    bool saved =
        record_write(fd, &owner, sizeof owner) || FAIL(error, "cannot write in %s: %m", folder);
    close(fd);
    return saved;
}

bool owner_confirm(const char *folder, const struct account *account,
                   const struct credentials *credentials, struct error *error)
{
    struct owner owner = {.password = credentials->password, .accounts = credentials->accounts};
    return save(folder, account->uid, owner, error);
}

static bool is_newer_than_its_model(const char *folder, const struct account *account)
{
    struct stat model;
    return store_stat(folder, account->uid, "model", &model) &&
           account_was_just_added(account, model.st_mtim);
}

static bool is_same_account(const char *folder, const struct account *account,
                            const struct credentials *now)
{
    struct owner owner;
    if (!load(folder, account->uid, &owner) || owner.replaced)
        return false;
    if (owner.accounts != now->accounts) {
        bool first_check = owner.accounts == 0;
        if (!first_check && owner.password != now->password)
            return false;
        /* With no password to go by, there is only the backup of /etc/passwd, which will not last.
         */
        if (owner.password == 0 && is_newer_than_its_model(folder, account)) {
            save(folder, account->uid, (struct owner){.replaced = 1}, &(struct error){0});
            return false;
        }
    }
    /* A password that cannot be read just now is not forgotten. If saving fails, the older record
     * stands, which can only raise doubt. */
    bool changed =
        owner.accounts != now->accounts || (now->password && owner.password != now->password);
    if (changed)
        owner_confirm(folder, account, now, &(struct error){0});
    return true;
}

enum outcome owner_check(const char *folder, const struct account *account,
                         const struct credentials *credentials, const char *user,
                         struct error *error)
{
    if (strcmp(user, account->name) != 0)
        return STOP(error, OUTCOME_OTHER_ACCOUNT,
                    "the model for uid %u was enrolled under another name; "
                    "run `wmlrc remove` and enrol again",
                    account->uid);
    if (!is_same_account(folder, account, credentials))
        return STOP(error, OUTCOME_OTHER_ACCOUNT,
                    "the account may have been deleted and made again since its face was enrolled; "
                    "run `wmlrc remove` if so, and `wmlrc on USER --same-person` if not");
    return OUTCOME_DONE;
}

enum outcome owner_load_model(const char *folder, const struct account *account,
                              const struct credentials *credentials, struct model *model,
                              struct error *error)
{
    if (!store_read_model(folder, account->uid, model, error))
        return OUTCOME_FAULT;
    if (model->look_count > 0)
        return owner_check(folder, account, credentials, model->user, error);
    model->uid = account->uid;
    text_copy(model->user, sizeof model->user, account->name);
    return OUTCOME_DONE;
}
