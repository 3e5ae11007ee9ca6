/* One request being served, in a process of its own. */
#pragma once

#include "common/settings/settings.h"
#include "common/wire/packet.h"
#include "enrolld/account.h"
#include "enrolld/peer.h"

struct job {
    int client;
    double began; /* a client counts its wait from about here */
    struct peer peer;
    struct request request;
    struct descriptors photos;
    struct settings settings;
    struct account account; /* uid STORE_EVERYONE if the request names no account */
    struct answer answer;   /* OUTCOME_FAULT until something else is known */
    bool used_camera;
    const char *cover; /* for the log, if a face was seen */
};

/* Sets the outcome and its reason, and is false: `return STOP(job, OUTCOME_PAUSED, "...")`.
 * A step that fails with `&job->answer.reason` as its error leaves the outcome a fault. */
#define STOP(job, why, ...)                                                                        \
    ((job)->answer.outcome = (why), FAIL(&(job)->answer.reason, __VA_ARGS__))

/* Clears every byte, as an initialiser need not, so that none of our memory goes out with it. */
void event_begin(struct event *event, enum event_kind kind);

/* Sends an event. Stops the job if the client has gone or does not read. */
bool job_tell(struct job *job, const struct event *event);

/* Sends a note about one of the request's photos, or NOTE_NO_PHOTO. */
__attribute__((format(printf, 3, 4))) bool job_note(struct job *job, uint32_t photo,
                                                    const char *format, ...);

/* Waits until `fd`, unless -1, can be read. At the deadline it is false and leaves the answer
 * alone; if the client goes away first, it stops the job. */
bool job_wait(struct job *job, int fd, double deadline);

/* Ends the process unless the job is over, or has called again, within `seconds`. It is the last
 * resort against calls that take no deadline: a directory server's, or a stuck driver's. */
void job_allow_seconds(double seconds);
