/* A request to the service, from the command line. */
#pragma once

#include "common/wire/packet.h"

/* Only `kind` is needed. */
struct call {
    enum request_kind kind;
    const char *user, *label, *camera, *service;
    enum matcher matcher;
    bool preview, masked, force, unbound, lookalikes;
    struct descriptors descriptors; /* closed by the call */
    void (*on_event)(const struct event *event, void *context);
    void (*on_user)(const struct user_event *user, void *context);
    void *context;
};

/* Always returns an answer: bad settings or a silent service make a fault, with the cause.
 * Without `on_event`, notes are printed. After a first call, threads may call it. */
struct answer call_service(struct call *call);

/* Makes the call, then prints the formatted line or why it failed. Returns the exit status. */
__attribute__((format(printf, 2, 3))) int call_and_report(struct call *call, const char *done, ...);

/* Prints the answer's own sentence, or why it failed. Returns the exit status. */
int report_answer(const struct answer *answer);

/* Opens a file to go with the call. */
bool call_attach(struct call *call, const char *path, struct error *error);

/* The person at the keyboard: under sudo, whoever ran sudo. */
const char *invoking_user(void);
