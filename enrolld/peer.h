/* Who is at the other end of a connection, as the kernel tells it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct peer {
    pid_t pid;
    uid_t uid;    /* effective: 0 for sudo and su, whoever runs them */
    uid_t caller; /* real: the person behind it */
};

bool peer_identify(int socket, struct peer *peer);

/* Root, and whoever runs the service. */
bool is_administrator(uid_t uid);
