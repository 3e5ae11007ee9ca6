/* Packets on a unix socket, with descriptors. Nothing here blocks past its deadline or raises
 * SIGPIPE, and every descriptor is close-on-exec. Also compiled into the module. */
#pragma once

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/base/error.h"
#include "common/wire/wire.h"

enum { PACKET_SOCKET_TYPE = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK };

struct descriptors {
    size_t count;
    int fds[WIRE_PHOTOS_MAX];
};

void descriptors_close(struct descriptors *descriptors);

bool packet_address(const char *path, struct sockaddr_un *address, struct error *error);

/* Connects to a service run by root or by our own effective uid. Returns the socket, or -1. */
int packet_connect(const char *path, struct error *error);

/* `passed` may be NULL. False, with errno, if the peer has gone or the deadline came. */
bool packet_send(int socket, const void *bytes, size_t size, const struct descriptors *passed,
                 double deadline);

/* Returns the packet's true size, even if that is more than fitted, or 0, with errno, if the peer
 * has gone or the deadline came. Without `passed`, descriptors that were sent are never opened. */
size_t packet_receive(int socket, void *bytes, size_t size, struct descriptors *passed,
                      double deadline);
