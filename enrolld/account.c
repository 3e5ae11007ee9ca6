#include "enrolld/account.h"

#include <errno.h>
#include <pwd.h>
#include <shadow.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/base/memory.h"
#include "common/base/text.h"

#define PASSWD "/etc/passwd"
#define PASSWD_BACKUP PASSWD "-" /* as it was before useradd or its kin last changed it */

enum { SECONDS_A_DAY = 24 * 60 * 60, SHORTEST_HASH = 13, MANY_ACCOUNTS = 100 };

struct listed_account {
    char *name;
    uid_t uid;
    gid_t gid;
    bool complete; /* the credentials are known: its shadow entry was listed, or it claims none */
    struct credentials credentials;
};

/* What accounts_expect() read, sorted by name. */
static struct listed_account *listed;
static size_t listed_count;

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct listed_account *)left)->name,
                  ((const struct listed_account *)right)->name);
}

static struct listed_account *find_listed(const char *name)
{
    struct listed_account key = {.name = (char *)name};
    return listed ? bsearch(&key, listed, listed_count, sizeof key, compare_names) : NULL;
}

bool account_is_listed(const char *name)
{
    return find_listed(name);
}

bool account_find(const char *name, struct account *account)
{
    const struct listed_account *known = find_listed(name);
    const struct passwd *entry = known ? NULL : getpwnam(name);
    if (!known && !entry)
        return false;
    account->uid = known ? known->uid : entry->pw_uid;
    account->gid = known ? known->gid : entry->pw_gid;
    return text_copy(account->name, sizeof account->name, known ? name : entry->pw_name);
}

static bool has_expired(const struct spwd *shadow)
{
    long today = time(NULL) / SECONDS_A_DAY;
    bool ages = shadow->sp_lstchg > 0 && shadow->sp_max >= 0 && shadow->sp_inact >= 0;
    return (shadow->sp_expire >= 0 && today >= shadow->sp_expire) ||
           (ages && today - shadow->sp_lstchg > shadow->sp_max + shadow->sp_inact);
}

static uint64_t accounts_digest(void)
{
    struct stat status = {0};
    stat(PASSWD, &status);
    const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    return XXH3_64bits(marks, sizeof marks);
}

static struct credentials credentials_of_hash(const char *field)
{
    const char *hash = field + strspn(field, "!");
    return (struct credentials){
        .closed = hash > field ? "the account is locked" : NULL,
        .password = strlen(hash) >= SHORTEST_HASH ? XXH3_64bits(hash, strlen(hash)) : 0,
    };
}

/* `plain` is what the account's entry in the password database says. */
static struct credentials with_shadow(struct credentials plain, const struct spwd *shadow)
{
    struct credentials credentials = credentials_of_hash(shadow->sp_pwdp);
    credentials.accounts = plain.accounts;
    if (!credentials.closed)
        credentials.closed = has_expired(shadow) ? "the account has expired" : plain.closed;
    return credentials;
}

static void list_accounts(uint64_t accounts)
{
    size_t room = 1;
    listed = allocate(room, sizeof *listed);
    for (const struct passwd *entry; (entry = getpwent());) {
        struct listed_account *known = &listed[listed_count++];
        *known = (struct listed_account){formatted("%s", entry->pw_name), entry->pw_uid,
                                         entry->pw_gid, strcmp(entry->pw_passwd, "x") != 0,
                                         credentials_of_hash(entry->pw_passwd)};
        known->credentials.accounts = accounts;
        if (listed_count == room)
            listed = reallocate(listed, room *= 2, sizeof *listed);
    }
    endpwent();
    qsort(listed, listed_count, sizeof *listed, compare_names);
    for (const struct spwd *shadow; (shadow = getspent());) {
        struct listed_account *known = find_listed(shadow->sp_namp);
        if (known) {
            known->credentials = with_shadow(known->credentials, shadow);
            known->complete = true;
        }
    }
    endspent();
}

void accounts_expect(size_t count)
{
    if (listed || count < MANY_ACCOUNTS)
        return;
    uint64_t accounts = accounts_digest();
    list_accounts(accounts);
    /* What was read while the files changed is of no one moment. */
    bool changed = accounts != accounts_digest();
    for (size_t i = 0; changed && i < listed_count; i++)
        listed[i].complete = false;
}

static struct credentials look_up(const struct account *account)
{
    static const struct credentials unknown = {
        .closed = "cannot tell whether the account is locked: its shadow entry cannot be read"};
    const struct passwd *entry = getpwnam(account->name);
    if (!entry || entry->pw_uid != account->uid)
        return (struct credentials){.closed = "the account cannot be looked up"};
    struct credentials plain = credentials_of_hash(entry->pw_passwd);
    bool shadowed = strcmp(entry->pw_passwd, "x") == 0;

    errno = 0;
    const struct spwd *shadow = getspnam(account->name);
    /* Most accounts from a directory have no entry, and do not claim to. */
    if (!shadow)
        return !shadowed && (errno == 0 || errno == ENOENT) ? plain : unknown;
    return with_shadow(plain, shadow);
}

struct credentials account_credentials(const struct account *account)
{
    const struct listed_account *known = find_listed(account->name);
    if (known && known->complete)
        return known->credentials;
    /* The password and the list of accounts must be of the same moment. */
    struct credentials credentials;
    do {
        uint64_t accounts = accounts_digest();
        credentials = look_up(account);
        credentials.accounts = accounts;
    } while (credentials.accounts != accounts_digest());
    return credentials;
}

static bool file_lists(const char *path, const char *name)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const struct passwd *entry;
    while ((entry = fgetpwent(file)) && strcmp(entry->pw_name, name) != 0)
        continue;
    fclose(file);
    return entry;
}

bool account_was_just_added(const struct account *account, struct timespec after)
{
    struct stat backup;
    if (stat(PASSWD_BACKUP, &backup) != 0 || access(PASSWD_BACKUP, R_OK) != 0)
        return false;
    struct timespec changed = backup.st_ctim;
    bool later = changed.tv_sec > after.tv_sec ||
                 (changed.tv_sec == after.tv_sec && changed.tv_nsec > after.tv_nsec);
    return later && !file_lists(PASSWD_BACKUP, account->name) && file_lists(PASSWD, account->name);
}
