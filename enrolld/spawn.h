/* The worker as a process. */
#pragma once

#include <sys/types.h>

#include "enrolld/worker/protocol.h"

struct worker {
    pid_t pid; /* 0 if there is none */
    int socket;
};

/* Starts it with nothing of ours but a socket, and fills in the setup's uid and gid. */
bool worker_spawn(struct worker *worker, struct setup *setup, struct error *error);

/* Returns at once: the answer need not wait for a camera to close. */
void worker_kill(struct worker *worker);

/* For a worker that stopped talking: ends it, and says how it died. */
void worker_explain_death(struct worker *worker, struct error *error);

/* Waits until the killed workers and our other children are gone, and so have let go of the camera.
 */
void workers_reap(void);
