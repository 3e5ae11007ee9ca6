/* Who is enrolled, as the service tells it. */
#pragma once

#include "common/wire/wire.h"

/* Zero it, and set what is wanted. */
struct roster {
    const char *user; /* is listed even without looks; NULL for all that we may see */
    bool lookalikes;  /* have the service find them, which can take a while the first time */
    void (*visit)(const struct user_event *user, void *context); /* may be NULL */
    void *context;

    /* These are known before the first visit. */
    bool paused;        /* for everyone */
    struct error fault; /* why the service cannot write to its folder, or empty */
    size_t count;       /* of the visits so far */
};

/* Visits each user: everyone for an administrator, otherwise ourselves. */
bool roster_fetch(struct roster *roster, struct error *error);
