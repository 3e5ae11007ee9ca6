#include "enrolld/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/unprivileged.h"
#include "common/wire/packet.h"

enum { LOADER_EXIT_STATUS = 127 };

static bool choose_account(struct setup *setup, struct error *error)
{
    struct unprivileged account;
    if (!unprivileged_find(&account, error))
        return false;
    setup->uid = account.uid;
    setup->gid = account.gid;
    return true;
}

/* The environment is empty, as libv4l2 and the loader would obey it. */
static int run(pid_t *pid, char *program, int socket)
{
    posix_spawn_file_actions_t actions;
    int result = posix_spawn_file_actions_init(&actions);
    if (result)
        return result;
    result = posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
    for (int fd = 0; !result && fd < WORKER_SOCKET; fd++)
        result = posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    if (!result)
        result = posix_spawn_file_actions_addclosefrom_np(&actions, WORKER_SOCKET + 1);
    if (!result)
        result =
            posix_spawn(pid, program, &actions, NULL, (char *[]){program, NULL}, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

bool worker_spawn(struct worker *worker, struct setup *setup, struct error *error)
{
    int pair[2];
    if (socketpair(AF_UNIX, PACKET_SOCKET_TYPE, 0, pair) != 0)
        return FAIL(error, "cannot make a socket for the worker: %m");
    char *program = formatted("%s/" WORKER_PROGRAM, file_program_folder());
    pid_t pid = 0;
    errno = run(&pid, program, pair[1]);
    bool started = errno == 0 || FAIL(error, "cannot start %s: %m", program);
    free(program);
    close(pair[1]);
    if (!started) {
        close(pair[0]);
        return false;
    }
    *worker = (struct worker){.pid = pid, .socket = pair[0]};
    return choose_account(setup, error); /* while the worker's libraries load */
}

void worker_kill(struct worker *worker)
{
    if (worker->pid <= 0)
        return;
    kill(worker->pid, SIGKILL);
    close(worker->socket);
    *worker = (struct worker){0};
}

void worker_explain_death(struct worker *worker, struct error *error)
{
    pid_t pid = worker->pid;
    int status = 0;
    worker_kill(worker);
    waitpid(pid, &status, 0);
    if (WIFSIGNALED(status))
        error_set(error, "the worker died: %s%s", strsignal(WTERMSIG(status)),
                  WTERMSIG(status) == SIGKILL ? "; is memory short?" : "");
    else if (WEXITSTATUS(status) == MEMORY_EXIT_STATUS)
        error_set(error, "the worker ran out of memory");
    else if (WEXITSTATUS(status) == LOADER_EXIT_STATUS)
        error_set(error,
                  "the worker cannot load its libraries: one is missing, or memory is short");
    else
        error_set(error, "the worker ended with status %d", WEXITSTATUS(status));
}

void workers_reap(void)
{
    while (wait(NULL) > 0)
        continue;
}
