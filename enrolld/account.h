/* The system's accounts. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/base/error.h"
#include "core/model.h"

struct account {
    uid_t uid;
    gid_t gid;
    char name[MODEL_USER_SIZE]; /* as the system spells it; never part of a path */
};

/* What the password database says of an account at one moment. */
struct credentials {
    /* Why it must not log in, or NULL. pam_unix is what enforces `passwd -l`, and a face login
     * jumps over pam_unix; screen lockers check no expiry at all. */
    const char *closed;
    uint64_t password; /* a digest of its salted hash; 0 if it has none that we can read */
    uint64_t accounts; /* a digest that changes whenever /etc/passwd does */
};

bool account_find(const char *name, struct account *account);

/* Says that about this many accounts will be looked up. If they are many, all that the system lists
 * are read now, once; otherwise each look-up would read /etc/passwd again. Not for a login, which
 * must see an account as it is at that moment. */
void accounts_expect(size_t count);

/* Whether accounts_expect() read this one. */
bool account_is_listed(const char *name);

/* An account that cannot be looked up is closed. */
struct credentials account_credentials(const struct account *account);

/* Whether the latest change to /etc/passwd added this account, and came after that time. */
bool account_was_just_added(const struct account *account, struct timespec after);
