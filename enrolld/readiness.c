#include "enrolld/readiness.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "core/names.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"

enum outcome readiness_of_account(const struct settings *settings,
                                  const struct membership *membership,
                                  const struct account *account,
                                  const struct credentials *credentials, struct error *error)
{
    if (!membership_includes(membership, account->name, account->gid,
                             !account_is_listed(account->name)))
        return STOP(error, OUTCOME_NOT_ENROLLED,
                    "not in a group that the settings give face login");
    if (settings->refuse.locked_accounts && credentials->closed)
        return STOP(error, OUTCOME_ACCOUNT_LOCKED, "%s", credentials->closed);
    return OUTCOME_DONE;
}

enum outcome readiness_of_looks(const struct settings *settings, size_t enrolled, size_t usable,
                                struct error *error)
{
    if (enrolled == 0)
        return STOP(error, OUTCOME_NOT_ENROLLED, "not enrolled; run `sudo wmlrc add`");
    if (usable == 0)
        return STOP(error, OUTCOME_NOT_ENROLLED,
                    "%s security does not use looks of the pixel matcher; run `sudo wmlrc add`",
                    level_names[settings->policy.level]);
    return OUTCOME_DONE;
}

enum outcome readiness_of_store(const char *folder, uid_t uid, struct error *error)
{
    static const char *const locks[] = {"turn", "lock"};
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        int fd = store_open(folder, STORE_EVERYONE, locks[i], O_RDWR | O_CREAT, error);
        if (fd < 0)
            return OUTCOME_FAULT;
        close(fd);
    }
    return done_if(tally_is_writable(folder, uid, error));
}
