/* Time in seconds on CLOCK_BOOTTIME, which runs on through a suspend. A deadline is such a time. */
#pragma once

#include <stdbool.h>

double clock_now(void);

/* How long the next poll() may wait: a slice of what is left, and 0 once the deadline has passed.
 */
int deadline_milliseconds(double deadline);

/* Waits for poll() `events`, an error or a hang-up on `fd`. False at the deadline. */
bool deadline_wait(int fd, short events, double deadline);
