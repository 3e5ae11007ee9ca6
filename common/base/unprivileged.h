/* The account under which programs that see frames run. */
#pragma once

#include <sys/types.h>

#include "common/base/error.h"

struct unprivileged {
    uid_t uid;
    gid_t gid;
};

/* "wmlrc", or failing that "nobody". Zeros for a caller that is not root, and so cannot change. */
bool unprivileged_find(struct unprivileged *account, struct error *error);
