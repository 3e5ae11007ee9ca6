#include "common/base/helper.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>

#include "common/base/deadline.h"

/* A layer takes less time than waking a thread does, so each side polls for this long first. */
static const double poll_seconds = 200e-6;

static struct {
    sem_t offered, finished; /* whichever thread takes `offered` does the second half */
    void (*job)(const void *context, int half);
    const void *context;
} shared;

static _Thread_local bool has_helper;

static void take(sem_t *semaphore)
{
    for (double end = clock_now() + poll_seconds; sem_trywait(semaphore) != 0;)
        if (clock_now() > end && sem_wait(semaphore) == 0)
            break;
}

static void *help(void *unused)
{
    for (;;) {
        sem_post(&shared.finished);
        take(&shared.offered);
        shared.job(shared.context, 1);
    }
    return unused;
}

void helper_start(void)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0 || CPU_COUNT(&processors) < 2)
        return;
    mallopt(M_ARENA_MAX, 1); /* a heap of its own would need mprotect */
    sem_init(&shared.offered, 0, 0);
    sem_init(&shared.finished, 0, 0);
    pthread_t thread;
    has_helper = pthread_create(&thread, NULL, help, NULL) == 0;
    if (has_helper)
        take(&shared.finished);
}

void helper_share(void (*job)(const void *context, int half), const void *context)
{
    if (!has_helper) {
        job(context, 0);
        job(context, 1);
        return;
    }
    has_helper = false; /* for any job within this one */
    shared.job = job;
    shared.context = context;
    sem_post(&shared.offered);
    job(context, 0);
    if (sem_trywait(&shared.offered) == 0)
        job(context, 1);
    else
        take(&shared.finished);
    has_helper = true;
}
