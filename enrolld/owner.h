/* Whether a model belongs to the account that now has its name and uid.
 *
 * After `userdel` and `useradd`, a new person can have both, and nothing in an account says when it
 * was made. But making one changes /etc/passwd and gives it a newly salted password, whereas
 * `passwd` changes only the password, and other accounts change only /etc/passwd. So each check
 * notes the state of the two, and an account is in doubt when both have changed since the last. */
#pragma once

#include "enrolld/job.h"

/* Loads the account's model, which may have no looks. OUTCOME_OTHER_ACCOUNT if it has some that
 * may be someone else's. */
enum outcome owner_load_model(const char *folder, const struct account *account,
                              const struct credentials *credentials, struct model *model,
                              struct error *error);

/* The check alone, for a model that was enrolled under the name `user`. */
enum outcome owner_check(const char *folder, const struct account *account,
                         const struct credentials *credentials, const char *user,
                         struct error *error);

/* Notes that the account as it is now owns the model of its uid. */
bool owner_confirm(const char *folder, const struct account *account,
                   const struct credentials *credentials, struct error *error);
