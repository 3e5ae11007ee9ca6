/* The service's log: the journal, and stderr when that is something else. A message is one line,
 * whatever text is in it. */
#pragma once

#include <stdbool.h>
#include <syslog.h>

/* Call before the first fork. */
bool log_open(void);

__attribute__((format(printf, 2, 3))) void log_line(int priority, const char *format, ...);

/* For lines that any user can cause at will: whether there is room for one more just now. */
bool log_has_room(void);
