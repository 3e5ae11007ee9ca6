/* A request to the service, from the command line. */
#pragma once

#include "common/wire/packet.h"

/* Only `kind` is needed. */
struct call {
    enum request_kind kind;
    const char *user, *label, *camera;
    enum matcher matcher;
    bool preview, masked, force;
    struct descriptors photos; /* closed by the call */
    void (*on_event)(const struct event *event, void *context);
    void *context;
};

/* Always returns an answer: bad settings or a silent service make a fault, with the cause.
 * Without `on_event`, notes are printed. */
struct answer call_service(struct call *call);

/* Makes the call, then prints the formatted line or why it failed. Returns the exit status. */
__attribute__((format(printf, 2, 3))) int call_and_report(struct call *call, const char *done, ...);

/* Opens a photo to go with the call. */
bool call_attach(struct call *call, const char *path, struct error *error);

/* The person at the keyboard: under sudo, whoever ran sudo. */
const char *invoking_user(void);
