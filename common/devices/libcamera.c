#include "common/devices/libcamera.h"

#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/base/unprivileged.h"
#include "common/devices/place.h"
#include "common/wire/packet.h"

enum { GROUPS_MAX = 64, LISTING_SECONDS = 8 };

bool libcamera_is_named(const char *path)
{
    return strncmp(path, LIBCAMERA_PREFIX, strlen(LIBCAMERA_PREFIX)) == 0;
}

/* As a descriptor, since the helper's account may be unable to reach the folder. */
static int open_program(struct error *error)
{
    char *path = formatted("%s/" LIBCAMERA_PROGRAM, file_program_folder());
    int fd = file_open(path);
    free(path);
    if (fd < 0)
        error_set(error, "the camera needs libcamera; " LIBCAMERA_ADVICE);
    return fd;
}

bool libcamera_describe(const char *path, struct device *device, struct error *error)
{
    *device = (struct device){
        .name = "through libcamera",
        .formats = "any",
        .libcamera = true,
        .behind_closed_lid = place_lid_is_closed(),
    };
    if (!text_is_plain(path) || !text_copy(device->path, sizeof device->path, path))
        return FAIL(error, "%s is no camera's name; `wmlrc cameras` lists them", path);
    text_copy(device->identity, sizeof device->identity, path);
    int program = open_program(error);
    if (program >= 0)
        close(program);
    return program >= 0;
}

/* The helper gets the groups, other than root's, that own the nodes which libcamera opens. */
static bool become(struct unprivileged account)
{
    gid_t groups[GROUPS_MAX];
    size_t count = 0;
    glob_t nodes = {0};
    glob("/dev/{media[0-9]*,udmabuf,dma_heap/*}", GLOB_BRACE, NULL, &nodes);
    struct stat status;
    for (size_t i = 0; i < nodes.gl_pathc && count < GROUPS_MAX; i++)
        if (stat(nodes.gl_pathv[i], &status) == 0 && status.st_gid != 0)
            groups[count++] = status.st_gid;
    globfree(&nodes);
    return setgroups(count, groups) == 0 && setgid(account.gid) == 0 && setuid(account.uid) == 0;
}

static _Noreturn void run_helper(int program, int socket, const char *id,
                                 struct unprivileged account)
{
    program = fcntl(program, F_DUPFD_CLOEXEC, LIBCAMERA_SOCKET + 1);
    socket = fcntl(socket, F_DUPFD_CLOEXEC, LIBCAMERA_SOCKET + 1);
    int nothing = open("/dev/null", O_RDWR);
    bool ready = true;
    for (int fd = 0; fd <= LIBCAMERA_SOCKET; fd++)
        ready &= dup2(fd == LIBCAMERA_SOCKET ? socket : nothing, fd) == fd;
    if (ready && close_range(LIBCAMERA_SOCKET + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0 &&
        (geteuid() != 0 || become(account)) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
        fexecve(program, (char *[]){LIBCAMERA_PROGRAM, (char *)id, NULL}, (char *[]){NULL});
    _exit(EXIT_FAILURE);
}

/* Without an `id`, the helper sends a listing. */
static int start(const char *id, pid_t *pid, struct error *error)
{
    struct unprivileged account;
    int pair[2] = {-1, -1};
    int program = unprivileged_find(&account, error) ? open_program(error) : -1;
    if (program < 0)
        return -1;
    *pid = socketpair(AF_UNIX, PACKET_SOCKET_TYPE, 0, pair) == 0 ? fork() : -1;
    if (*pid == 0)
        run_helper(program, pair[1], id, account);
    if (*pid < 0) {
        error_set(error, "cannot start " LIBCAMERA_PROGRAM ": %m");
        close(pair[0]);
    }
    close(pair[1]);
    close(program);
    return *pid > 0 ? pair[0] : -1;
}

int libcamera_start(const struct device *device, pid_t *pid, struct error *error)
{
    return start(device->path + strlen(LIBCAMERA_PREFIX), pid, error);
}

size_t libcamera_list(struct device *devices, size_t room, struct error *error)
{
    pid_t pid = 0;
    int socket = start(NULL, &pid, error);
    if (socket < 0)
        return 0;
    struct libcamera_listing listing;
    if (packet_receive(socket, &listing, sizeof listing, NULL, clock_now() + LISTING_SECONDS) !=
        sizeof listing)
        listing = (struct libcamera_listing){.error = {LIBCAMERA_PROGRAM " did not answer"}};
    close(socket);
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);

    error_set(error, "%.*s", ERROR_SIZE - 1, listing.error.text);
    size_t count = 0;
    for (size_t i = 0; i < DEVICES_MAX && count < room && listing.ids[i][0]; i++) {
        char *path = formatted(LIBCAMERA_PREFIX "%.*s", DEVICE_TEXT_SIZE, listing.ids[i]);
        count += libcamera_describe(path, &devices[count], error);
        free(path);
    }
    return count;
}
