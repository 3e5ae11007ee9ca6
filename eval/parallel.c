#include "eval/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"

enum { CHILDREN_MAX = 16 };

struct result {
    bool seen;
    struct error error;
    struct sighting sighting;
};

/* Child k makes every index that leaves k when divided by the number of children. */
struct parallel {
    size_t children, started, next;
    pid_t pids[CHILDREN_MAX];
    FILE *pipes[CHILDREN_MAX];
};

struct job {
    size_t count;
    see_function *see;
    void *context;
};

static _Noreturn void work(const struct parallel *parallel, struct job job, FILE *pipe)
{
    /* Without other readers, a child ends on its next write once the parent is gone. */
    for (size_t i = 0; i <= parallel->started; i++)
        fclose(parallel->pipes[i]);
    struct result result = {.seen = true};
    for (size_t i = parallel->started; result.seen && i < job.count; i += parallel->children) {
        result.seen = job.see(job.context, i, &result.sighting, &result.error);
        if (fwrite(&result, sizeof result, 1, pipe) != 1 || fflush(pipe) != 0)
            break;
    }
    _exit(EXIT_SUCCESS);
}

static bool start_child(struct parallel *parallel, struct job job)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    FILE *reader = fdopen(ends[0], "r"), *writer = fdopen(ends[1], "w");
    parallel->pipes[parallel->started] = reader;
    pid_t pid = reader && writer ? fork() : -1;
    if (pid == 0)
        work(parallel, job, writer);
    writer ? fclose(writer) : close(ends[1]);
    if (pid < 0) {
        reader ? fclose(reader) : close(ends[0]);
        return false;
    }
    parallel->pids[parallel->started++] = pid;
    return true;
}

struct parallel *parallel_start(size_t count, see_function *see, void *context, struct error *error)
{
    cpu_set_t cpus;
    int usable = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : CHILDREN_MAX;
    struct parallel *parallel = allocate(1, sizeof *parallel);
    parallel->children = usable < CHILDREN_MAX ? (size_t)usable : CHILDREN_MAX;
    fflush(NULL); /* or a child that runs out of memory would write it out again */
    while (parallel->started < parallel->children) {
        if (!start_child(parallel, (struct job){count, see, context})) {
            error_set(error, "cannot start a process: %m");
            parallel_stop(parallel);
            return NULL;
        }
    }
    return parallel;
}

bool parallel_next(struct parallel *parallel, struct sighting *sighting, struct error *error)
{
    struct result result;
    FILE *pipe = parallel->pipes[parallel->next++ % parallel->children];
    if (fread(&result, sizeof result, 1, pipe) != 1)
        return FAIL(error, "a process that reads the photos has ended early");
    if (result.seen)
        *sighting = result.sighting;
    else
        *error = result.error;
    return result.seen;
}

void parallel_stop(struct parallel *parallel)
{
    for (size_t i = 0; parallel && i < parallel->started; i++) {
        kill(parallel->pids[i], SIGKILL);
        waitpid(parallel->pids[i], NULL, 0);
        fclose(parallel->pipes[i]);
    }
    free(parallel);
}
