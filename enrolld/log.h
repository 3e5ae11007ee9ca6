/* The service's log: the journal or syslog, and stderr when that is not the journal. A message is
 * one line, whatever text is in it. */
#pragma once

#include <stdbool.h>
#include <syslog.h>

struct answer;
struct job;
struct look;

/* Call before the first fork. */
bool log_open(void);

__attribute__((format(printf, 2, 3))) void log_line(int priority, const char *format, ...);

/* The audit trail's entry for a request. */
void log_job(const struct job *job, const struct answer *answer);

/* One for each user of a request that concerns many. `look` may be NULL. */
void log_change(const struct job *job, const char *user, const struct look *look, const char *what);

/* For lines that any user can cause at will: whether there is room for one more just now. */
bool log_has_room(void);
