/* The settings by PAM service, as `status` and `doctor` tell of them. */
#pragma once

#include <jansson.h>

#include "common/settings/settings.h"

/* What applies to that service: {security, nod, timeout, covers, groups, line}. */
json_t *policies_describe(const struct settings *settings, const char *service);

/* An array of sentences, on entries that can never apply and groups that do not exist. */
json_t *policies_find_mistakes(const struct settings *settings);
