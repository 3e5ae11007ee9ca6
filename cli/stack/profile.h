/* Turning the pam-auth-update profile on and off.
 *
 * pam-auth-update does not notice a jump that was changed by hand, and resets it, which can refuse
 * every password. So it runs only on a copy of the files, and its work is looked at before the
 * machine's common-auth is replaced. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

#define PROFILE_SERVICE "common-auth"

struct draft {
    char root[32];
    char folder[48]; /* has the new common-auth: for stack_load() */
};

/* Fails, with the reason, if there is no pam-auth-update, if it would lose an edit, or if any
 * service's password would suffer. Discard the draft whether or not this succeeds. */
bool profile_draft(bool on, struct draft *draft, struct error *error);
bool profile_install(bool on, const struct draft *draft, struct error *error);
void profile_discard(struct draft *draft);
