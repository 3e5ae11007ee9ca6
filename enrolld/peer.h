/* Who is at the other end of a connection, as the kernel tells it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct peer {
    int socket; /* not owned */
    pid_t pid;
    uid_t uid;    /* effective: 0 for sudo and su, whoever runs them */
    uid_t caller; /* the person behind it: its real uid, or if that is root's, `uid` */
};

/* Lets this process see every other where /proc is mounted with hidepid. Call it once, as root. */
void peer_join_proc_group(void);

bool peer_identify(int socket, struct peer *peer);

/* Whether the process that connected still runs, so that all that was looked up by its pid until
 * now is about it. Before Linux 6.5 a socket has no pidfd, and this is always true. */
bool peer_is_alive(const struct peer *peer);

/* Root, and whoever runs the service. */
bool is_administrator(uid_t uid);
