#include "common/base/deadline.h"

#include <errno.h>
#include <poll.h>
#include <time.h>

/* poll() does not count a suspend, so no single wait is longer than this. */
enum { LONGEST_WAIT_MS = 200 };

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int deadline_milliseconds(double deadline)
{
    double left = (deadline - clock_now()) * 1000;
    return left <= 0 ? 0 : left >= LONGEST_WAIT_MS ? LONGEST_WAIT_MS : (int)left + 1;
}

bool deadline_wait(int fd, short events, double deadline)
{
    struct pollfd watched = {.fd = fd, .events = events};
    for (int wait; (wait = deadline_milliseconds(deadline)) > 0;) {
        int ready = poll(&watched, 1, wait);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return false;
    }
    return false;
}
