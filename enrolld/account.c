#include "enrolld/account.h"

#include <pwd.h>
#include <shadow.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/text.h"

enum { SECONDS_A_DAY = 24 * 60 * 60 };

bool account_find(const char *name, struct account *account)
{
    const struct passwd *entry = getpwnam(name);
    if (!entry)
        return false;
    account->uid = entry->pw_uid;
    account->gid = entry->pw_gid;
    return text_copy(account->name, sizeof account->name, entry->pw_name);
}

static bool has_expired(const struct spwd *shadow)
{
    long today = time(NULL) / SECONDS_A_DAY;
    bool ages = shadow->sp_lstchg > 0 && shadow->sp_max >= 0 && shadow->sp_inact >= 0;
    return (shadow->sp_expire >= 0 && today >= shadow->sp_expire) ||
           (ages && today - shadow->sp_lstchg > shadow->sp_max + shadow->sp_inact);
}

bool account_is_open(const struct account *account, struct error *error)
{
    const struct passwd *entry = getpwnam(account->name);
    if (!entry || entry->pw_passwd[0] == '!')
        return FAIL(error, "the account is locked");
    bool shadowed = strcmp(entry->pw_passwd, "x") == 0;

    const struct spwd *shadow = getspnam(account->name);
    if (!shadow) /* as for most accounts from a directory */
        return !shadowed || access(SHADOW, R_OK) == 0 ||
               FAIL(error, "cannot tell whether the account is locked: " SHADOW ": %m");
    if (shadow->sp_pwdp[0] == '!')
        return FAIL(error, "the account is locked");
    return !has_expired(shadow) || FAIL(error, "the account has expired");
}
