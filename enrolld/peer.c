#include "enrolld/peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/file.h"

/* A process id can be reused once the peer has died. That gains nothing: a verdict counts only
 * inside the process that asked for it. */
static bool read_real_uid(pid_t pid, uid_t *uid)
{
    char path[32], status[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    int fd = file_open(path);
    if (fd < 0)
        return false;
    bool got = read(fd, status, sizeof status - 1) > 0;
    close(fd);
    /* The process chooses its name, but the kernel escapes any newline in it. */
    const char *field = got ? strstr(status, "\nUid:\t") : NULL;
    if (field)
        *uid = (uid_t)strtoul(field + strlen("\nUid:\t"), NULL, 10);
    return field != NULL;
}

bool peer_identify(int socket, struct peer *peer)
{
    struct ucred credentials;
    socklen_t size = sizeof credentials;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0)
        return false;
    *peer = (struct peer){.pid = credentials.pid, .uid = credentials.uid};
    return read_real_uid(peer->pid, &peer->caller);
}

bool is_administrator(uid_t uid)
{
    return uid == 0 || uid == geteuid();
}
