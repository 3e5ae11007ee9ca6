/* One request being served, in a process of its own.
 *
 * A step of the service returns OUTCOME_DONE, or another outcome with its cause in `error`. Its
 * caller passes that upwards, and serve.c turns it into the answer and the line in the log. */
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
    struct descriptors descriptors; /* that came with the request */
    struct settings settings;
    struct account account; /* uid STORE_EVERYONE if the request names no account */
    int lock;               /* on the store, to hold until the answer is sent; or -1 */

    /* For the log. */
    bool used_camera;
    const char *cover;                                    /* NULL unless a face was seen */
    char look[LOOK_LABEL_SIZE], camera[LOOK_CAMERA_SIZE]; /* empty where none is concerned */
};

/* `return STOP(error, OUTCOME_PAUSED, "...")`. A macro, so that analysers can see the outcome. */
#define STOP(error, outcome, ...) (error_set(error, __VA_ARGS__), outcome)

/* The outcome of a call that can only work or be a fault, and has set the error if so. */
static inline enum outcome done_if(bool worked)
{
    return worked ? OUTCOME_DONE : OUTCOME_FAULT;
}

/* Clears every byte, as an initialiser need not, so that none of our memory goes out with it. */
void event_begin(struct event *event, enum event_kind kind);

/* These send a message. OUTCOME_CANCELLED if the client has gone or does not read. */
enum outcome job_send(const struct job *job, const void *message, size_t size, struct error *error);
enum outcome job_tell(const struct job *job, const struct event *event, struct error *error);

/* Sends a note about one of the request's photos, or NOTE_NO_PHOTO. A client that has gone is
 * noticed at the next event or wait. */
__attribute__((format(printf, 3, 4))) void job_note(const struct job *job, uint32_t photo,
                                                    const char *format, ...);

/* Waits until `fd`, unless -1, can be read. OUTCOME_ENDED at the deadline, and OUTCOME_CANCELLED if
 * the client goes away first. */
enum outcome job_wait(const struct job *job, int fd, double deadline, struct error *error);

/* OUTCOME_CANCELLED if the client has gone. */
enum outcome job_check_client(const struct job *job, struct error *error);

/* Puts the camera that the request names, if any, in place of the settings' choice. */
void job_use_requested_camera(struct job *job);

/* Names the look and its camera in the job's entry in the log. */
void job_record_look(struct job *job, const struct look *look);

/* Ends the process unless the job is over, or has called again, within `seconds`. It is the last
 * resort against calls that take no deadline: a directory server's, or a stuck driver's. */
void job_allow_seconds(double seconds);
