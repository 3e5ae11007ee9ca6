#include "common/wire/packet.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/text.h"

union control {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int) * WIRE_PHOTOS_MAX)];
};

void descriptors_close(struct descriptors *descriptors)
{
    while (descriptors->count > 0)
        close(descriptors->fds[--descriptors->count]);
}

bool packet_address(const char *path, struct sockaddr_un *address, struct error *error)
{
    address->sun_family = AF_UNIX;
    return text_copy(address->sun_path, sizeof address->sun_path, path) ||
           FAIL(error, "%s is too long for a socket's path", path);
}

static bool connect_trusted(int fd, const char *path, struct error *error)
{
    struct sockaddr_un address;
    struct ucred peer;
    if (!packet_address(path, &address, error))
        return false;
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return FAIL(error, "cannot reach the service at %s: %m", path);
    if (peer.uid != 0 && peer.uid != geteuid())
        return FAIL(error, "%s is served by uid %u, which is not trusted", path, peer.uid);
    return true;
}

int packet_connect(const char *path, struct error *error)
{
    int fd = socket(AF_UNIX, PACKET_SOCKET_TYPE, 0);
    if (fd < 0) {
        error_set(error, "cannot make a socket: %m");
    } else if (!connect_trusted(fd, path, error)) {
        close(fd);
        fd = -1;
    }
    return fd;
}

/* After a call that failed: whether it is worth making again. */
static bool becomes_ready(int socket, short events, double deadline)
{
    if (errno != EAGAIN && errno != EINTR)
        return false;
    bool ready = deadline_wait(socket, events, deadline);
    errno = ETIMEDOUT;
    return ready;
}

bool packet_send(int socket, const void *bytes, size_t size, const struct descriptors *passed,
                 double deadline)
{
    union control control;
    struct iovec data = {.iov_base = (void *)bytes, .iov_len = size};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
    if (passed && passed->count > 0) {
        size_t length = passed->count * sizeof(int);
        memset(&control, 0, sizeof control);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        control.header.cmsg_len = CMSG_LEN(length);
        memcpy(control.space + CMSG_LEN(0), passed->fds, length);
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(length);
    }
    while (sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
        if (!becomes_ready(socket, POLLOUT, deadline))
            return false;
    return true;
}

size_t packet_receive(int socket, void *bytes, size_t size, struct descriptors *passed,
                      double deadline)
{
    union control control = {0};
    struct iovec data = {.iov_base = bytes, .iov_len = size};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
    if (passed) {
        passed->count = 0;
        message.msg_control = &control;
        message.msg_controllen = CMSG_LEN(sizeof passed->fds);
    }
    ssize_t received;
    while ((received = recvmsg(socket, &message, MSG_TRUNC | MSG_DONTWAIT | MSG_CMSG_CLOEXEC)) < 0)
        if (!becomes_ready(socket, POLLIN, deadline))
            return 0;
    if (passed && control.header.cmsg_level == SOL_SOCKET &&
        control.header.cmsg_type == SCM_RIGHTS) {
        passed->count = (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
        memcpy(passed->fds, control.space + CMSG_LEN(0), passed->count * sizeof(int));
    }
    errno = ECONNRESET;
    return (size_t)received;
}
