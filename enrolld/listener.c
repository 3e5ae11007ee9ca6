#include "enrolld/listener.h"

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/wire/packet.h"
#include "enrolld/log.h"
#include "enrolld/serve.h"

/* Ordinary users share half of the places, so they cannot keep login or an administrator out. */
enum { CHILDREN_MAX = 128, ORDINARY_MAX = 64, ONE_USER_MAX = 8, IDLE_MS = 30 * 1000 };

struct listener {
    int socket, signals;
    sigset_t handled;
    const char *config;
    size_t count;
    struct {
        pid_t pid;
        uid_t caller;
    } children[CHILDREN_MAX];
};

/* Removes a socket that a dead service left, and nothing else. */
static bool clear_path(const char *path, struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return FAIL(error, "%s exists and is not a socket", path);
    int fd = packet_connect(path, error);
    if (fd >= 0) {
        close(fd);
        return FAIL(error, "another enrolld is serving %s", path);
    }
    return unlink(path) == 0 || FAIL(error, "cannot remove the old socket %s: %m", path);
}

int listener_bind(const char *path, struct error *error)
{
    struct sockaddr_un address;
    if (!packet_address(path, &address, error) || !clear_path(path, error))
        return -1;
    mode_t mask = umask(0);
    struct sockaddr_un copy = address;
    mkdir(dirname(copy.sun_path), 0755);
    umask(0111);
    int fd = socket(AF_UNIX, PACKET_SOCKET_TYPE, 0);
    bool listening = fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                     listen(fd, SOMAXCONN) == 0;
    umask(mask);
    if (listening)
        return fd;
    error_set(error, "cannot listen at %s: %m", path);
    if (fd >= 0)
        close(fd);
    return -1;
}

static bool has_place(const struct listener *listener, uid_t caller)
{
    size_t ordinary = 0, own = 0;
    for (size_t i = 0; i < listener->count; i++) {
        ordinary += !is_administrator(listener->children[i].caller);
        own += listener->children[i].caller == caller;
    }
    return listener->count < CHILDREN_MAX &&
           (is_administrator(caller) || (ordinary < ORDINARY_MAX && own < ONE_USER_MAX));
}

static bool start_child(struct listener *listener, int client, struct peer peer)
{
    pid_t pid = fork();
    if (pid == 0) {
        close(listener->socket);
        close(listener->signals);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGALRM, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &listener->handled, NULL);
        serve(client, peer, listener->config);
        exit(0);
    }
    if (pid < 0)
        return false;
    listener->children[listener->count].pid = pid;
    listener->children[listener->count++].caller = peer.caller;
    return true;
}

static void do_nothing(int number)
{
    (void)number;
}

/* Closing a connection closes any descriptors that wait unread in it, and a socket can be set to
 * linger over that for ever. A signal cuts it short. */
static void close_promptly(int client)
{
    static const struct timeval often = {.tv_usec = 5000};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval = often, .it_value = often}, NULL);
    close(client);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static void take_connection(struct listener *listener)
{
    int client = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (client < 0)
        return;
    struct peer peer;
    if (!peer_identify(client, &peer)) {
        if (log_has_room())
            log_line(LOG_WARNING, "a caller was turned away: its process cannot be seen in /proc");
    } else if (!(has_place(listener, peer.caller) && start_child(listener, client, peer)) &&
               log_has_room()) {
        log_line(LOG_WARNING, "uid %u was turned away: too many connections", peer.caller);
    }
    close_promptly(client);
}

static void reap_children(struct listener *listener)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (status != 0 && log_has_room())
            log_line(LOG_ERR, "the process for a request ended with status %#x", status);
        for (size_t i = 0; i < listener->count; i++)
            if (listener->children[i].pid == pid)
                listener->children[i] = listener->children[--listener->count];
    }
}

bool listener_run(int socket, const char *config, bool exit_when_idle, struct error *error)
{
    struct listener listener = {.socket = socket, .config = config};
    peer_join_proc_group();
    signal(SIGALRM, do_nothing);
    sigemptyset(&listener.handled);
    sigaddset(&listener.handled, SIGCHLD);
    sigaddset(&listener.handled, SIGTERM);
    sigaddset(&listener.handled, SIGINT);
    sigprocmask(SIG_SETMASK, &listener.handled, NULL);
    listener.signals = signalfd(-1, &listener.handled, SFD_CLOEXEC | SFD_NONBLOCK);
    if (listener.signals < 0)
        return FAIL(error, "cannot watch for signals: %m");

    for (;;) {
        struct pollfd watched[] = {{.fd = listener.signals, .events = POLLIN},
                                   {.fd = socket, .events = POLLIN}};
        int ready = poll(watched, 2, exit_when_idle && listener.count == 0 ? IDLE_MS : -1);
        if (ready == 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return FAIL(error, "cannot wait for connections: %m");
        struct signalfd_siginfo caught;
        if (watched[0].revents && read(listener.signals, &caught, sizeof caught) > 0) {
            if (caught.ssi_signo != SIGCHLD)
                return true;
            reap_children(&listener);
        }
        if (watched[1].revents)
            take_connection(&listener);
    }
}
