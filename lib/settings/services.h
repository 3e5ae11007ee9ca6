/* The PAM services that `wmlrc enable` has listed: one name a line, with # comments.
 * Also compiled into the module, so it uses libc alone. */
#pragma once

#include <stdbool.h>

#define SERVICES_PATH "/etc/wmlrc/services"

/* Calls `visit` with each name until it returns true, and returns whether it did.
 * A file that is missing, or that another user could change, lists nothing. */
bool services_find(const char *path, bool (*visit)(const char *service, void *context),
                   void *context);

bool services_include(const char *path, const char *service);
