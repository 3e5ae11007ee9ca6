/* What must hold before a user's face can log in. A login and the list behind `status` and `doctor`
 * both ask here, so that they cannot disagree. Each returns OUTCOME_DONE, or the obstacle. */
#pragma once

#include "common/settings/groups.h"
#include "enrolld/job.h"

enum outcome readiness_of_account(const struct settings *settings,
                                  const struct membership *membership,
                                  const struct account *account,
                                  const struct credentials *credentials, struct error *error);

/* `usable` of the `enrolled` looks are of a matcher that the policy uses. */
enum outcome readiness_of_looks(const struct settings *settings, size_t enrolled, size_t usable,
                                struct error *error);

/* Whether an attempt could open its locks and write its tally. */
enum outcome readiness_of_store(const char *folder, uid_t uid, struct error *error);
