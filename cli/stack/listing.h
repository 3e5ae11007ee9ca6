/* Changes to the list of services, which settings/services.h reads. Comments in it are kept. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

/* Fails without root. Otherwise waits for any other `enable` or `disable`, and holds them off until
 * the process ends. */
bool listing_lock(struct error *error);

/* Whether the list is absent, or is one that every program will read and believe. */
bool listing_check(struct error *error);

bool listing_is_empty(void);
bool listing_set(const char *service, bool listed, struct error *error);
bool listing_clear(struct error *error);
