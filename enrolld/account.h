/* The system's accounts. */
#pragma once

#include <sys/types.h>

#include "common/base/error.h"
#include "common/wire/wire.h"

struct account {
    uid_t uid;
    gid_t gid;
    char name[WIRE_NAME_SIZE]; /* as the system spells it; never part of a path */
};

bool account_find(const char *name, struct account *account);

/* False if it is locked or has expired. pam_unix is what enforces `passwd -l`, and a face login
 * jumps over pam_unix; screen lockers check no expiry at all. */
bool account_is_open(const struct account *account, struct error *error);
