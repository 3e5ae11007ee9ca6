/* The PAM services that `wmlrc enable` has listed: one name a line, with # comments.
 * Also compiled into the module, so it uses libc alone. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#define SERVICES_PATH "/etc/wmlrc/services"

/* xsecurelock has no PAM file. Distributions build it to name one of these shared stacks as its
 * service, and wmlrc lists it under the program's name instead. */
#define XSECURELOCK "xsecurelock"
#define XSECURELOCK_STACKS "common-auth", "system-auth"

enum { SERVICES_BYTES_MAX = 64 * 1024 };

bool services_are_trusted(const struct stat *status);

/* Cuts the line down to its name, which may be empty. */
char *services_name_in(char *line);

/* Calls `visit` with each name until it returns true, and returns whether it did.
 * A file that is missing, or that another user could change, lists nothing. */
bool services_find(const char *path, bool (*visit)(const char *service, void *context),
                   void *context);

bool services_include(const char *path, const char *service);
