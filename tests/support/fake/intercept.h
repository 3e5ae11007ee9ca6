/* Lets a thread of the test answer the video ioctls of the test and of every program that it starts
 * afterwards. Those programs run as they were built, sandbox and all: the kernel hands their calls
 * over, by seccomp's user notification. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

struct intercepted {
    pid_t pid;
    int fd;
    struct stat file; /* what `fd` is open on */
    unsigned long request;
    void *argument; /* a copy, which is written back */
    uint64_t id;
};

/* Catches the ioctls of V4L2, uvcvideo and udmabuf. `answer` returns the call's result, or minus an
 * errno. Calls after the first do nothing. */
void intercept_start(int (*answer)(const struct intercepted *call));

/* For arguments that point to more of the caller's memory. */
bool intercept_read(const struct intercepted *call, const void *from, void *to, size_t size);
bool intercept_write(const struct intercepted *call, const void *from, void *to, size_t size);

/* Gives the caller a copy of our `fd`, under that number or with -1 a new one, which is returned.
 */
int intercept_give(const struct intercepted *call, int fd, int number);
