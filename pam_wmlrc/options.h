/* The module's arguments; see pam_wmlrc(8). */
#pragma once

#include "common/base/error.h"

/* The strings belong to libpam. */
struct options {
    const char *socket;
    const char *listed; /* the list of services to act for, or NULL for all */
    bool prompt;
    bool debug;
};

bool options_parse(int count, const char **arguments, struct options *options, struct error *error);
