#include "enrolld/peer.h"

#include <errno.h>
#include <grp.h>
#include <mntent.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/file.h"

#ifndef SO_PEERPIDFD
#define SO_PEERPIDFD 77 /* headers older than Linux 6.5 lack it */
#endif

/* hidepid spares the group that the mount names, and holders of CAP_SYS_PTRACE. The group gives far
 * less than the capability. */
void peer_join_proc_group(void)
{
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    if (!mounts)
        return;
    for (const struct mntent *mount; (mount = getmntent(mounts));) {
        const char *option = strcmp(mount->mnt_dir, "/proc") == 0 ? hasmntopt(mount, "gid") : NULL;
        if (option)
            setgroups(1, &(gid_t){(gid_t)strtoul(option + strlen("gid="), NULL, 10)});
    }
    endmntent(mounts);
}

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
    *peer = (struct peer){.socket = socket, .pid = credentials.pid, .uid = credentials.uid};
    if (!read_real_uid(peer->pid, &peer->caller))
        return false;
    /* Having connected, a user's process can turn into root's by running a setuid program. */
    if (peer->caller == 0)
        peer->caller = peer->uid;
    return true;
}

bool peer_is_alive(const struct peer *peer)
{
    int pidfd;
    if (getsockopt(peer->socket, SOL_SOCKET, SO_PEERPIDFD, &pidfd, &(socklen_t){sizeof pidfd}) != 0)
        return errno == ENOPROTOOPT;
    bool alive = poll(&(struct pollfd){.fd = pidfd, .events = POLLIN}, 1, 0) == 0;
    close(pidfd);
    return alive;
}

bool is_administrator(uid_t uid)
{
    return uid == 0 || uid == geteuid();
}
