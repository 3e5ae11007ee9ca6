#include "common/base/unprivileged.h"

#include <pwd.h>
#include <unistd.h>

bool unprivileged_find(struct unprivileged *account, struct error *error)
{
    *account = (struct unprivileged){0};
    if (geteuid() != 0)
        return true;
    const struct passwd *entry = getpwnam("wmlrc");
    entry = entry ? entry : getpwnam("nobody");
    if (!entry || entry->pw_uid == 0 || entry->pw_gid == 0)
        return FAIL(error, "the worker needs an account named wmlrc; run systemd-sysusers");
    *account = (struct unprivileged){entry->pw_uid, entry->pw_gid};
    return true;
}
