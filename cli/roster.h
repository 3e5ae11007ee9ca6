/* Who is enrolled, as the service tells it. */
#pragma once

#include "common/wire/wire.h"

struct roster_user {
    struct user_event state;
    size_t look_count;
    struct look_event looks[LOOKS_MAX];
};

struct roster {
    bool paused;        /* for everyone */
    struct error fault; /* why the service cannot write to its folder, or empty */
    size_t count;
    struct roster_user *users;
};

/* For one user, who is listed even without looks. NULL means all that we may see: everyone for an
 * administrator, otherwise ourselves. Free the roster whether or not this succeeds. */
bool roster_fetch(const char *user, struct roster *roster, struct error *error);
void roster_free(struct roster *roster);
