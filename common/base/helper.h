/* A second thread that takes half of a job, if it is free to. */
#pragma once

/* Starts it for the calling thread, unless there is only one processor. Call it at most once in a
 * process that will not fork. Once this has returned, the helper itself makes no system call but
 * futex and clock_gettime, so a sandbox can be sealed. It never ends. */
void helper_start(void);

/* Calls job(context, 0) and job(context, 1), and returns when both have. They run side by side if
 * the calling thread has a helper that wakes in time. */
void helper_share(void (*job)(const void *context, int half), const void *context);
