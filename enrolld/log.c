#include "enrolld/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/base/deadline.h"
#include "common/base/text.h"

enum { WINDOW_SECONDS = 60, LINES_A_WINDOW = 30 };

/* Shared by the listener and all of its children. */
static struct {
    atomic_long window;
    atomic_long lines;
} * ration;

bool log_open(void)
{
    openlog("enrolld", LOG_PID | (getenv("JOURNAL_STREAM") ? 0 : LOG_PERROR), LOG_AUTHPRIV);
    ration = mmap(NULL, sizeof *ration, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return ration != MAP_FAILED;
}

void log_line(int priority, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    syslog(priority, "%s", printable_list(format, arguments).text);
    va_end(arguments);
}

bool log_has_room(void)
{
    long window = (long)clock_now() / WINDOW_SECONDS;
    if (atomic_exchange(&ration->window, window) != window)
        ration->lines = 0;
    long lines = ration->lines++;
    if (lines == LINES_A_WINDOW)
        log_line(LOG_WARNING, "too many refusals; the rest of this minute's are not logged");
    return lines < LINES_A_WINDOW;
}
