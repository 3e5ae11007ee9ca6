/* A login through libpam, on a private stack with the module that was built. */
#pragma once

#include <security/pam_appl.h>
#include <stdbool.h>

#define PASSWORD "correct horse"

enum conversation {
    CONVERSATION_WORKS,
    CONVERSATION_MISSING,
    CONVERSATION_FAILS,
    CONVERSATION_NULL
};

/* Zero is a user who presses Enter at a stack of the module alone, with the rig's socket. */
struct login {
    const char *user, *remote_host, *socket;
    const char *arguments;  /* more for the module */
    const char *before;     /* stack lines */
    bool with_password;     /* the documented line, then a module that wants PASSWORD */
    const char *answers[3]; /* one a prompt, then Enter */
    enum conversation conversation;
    int flags;

    int prompts;
    int credentials; /* pam_setcred()'s result */
    char shown[2048], logged[2048];
};

/* Returns pam_authenticate()'s result. */
int log_in(struct login *login);
