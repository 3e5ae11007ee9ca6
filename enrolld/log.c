#include "enrolld/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/audit/audit.h"
#include "common/base/deadline.h"
#include "enrolld/job.h"

enum { WINDOW_SECONDS = 60, LINES_A_WINDOW = 30 };

/* Shared by the listener and all of its children. */
static struct {
    atomic_long window;
    atomic_long lines;
} * ration;

bool log_open(void)
{
    openlog("enrolld", LOG_PID, LOG_AUTHPRIV);
    ration = mmap(NULL, sizeof *ration, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return ration != MAP_FAILED;
}

static void echo(const char *line)
{
    if (!getenv("JOURNAL_STREAM"))
        dprintf(STDERR_FILENO, "enrolld[%d]: %s\n", getpid(), line);
}

void log_line(int priority, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct printable line = printable_list(format, arguments);
    va_end(arguments);
    syslog(priority, "%s", line.text);
    echo(line.text);
}

static struct audit_entry entry_for(const struct job *job, enum outcome outcome)
{
    static const char *const events[REQUEST_KIND_COUNT] = {
        [REQUEST_CHECK] = "check",       [REQUEST_ATTEMPT] = "attempt", [REQUEST_TEST] = "test",
        [REQUEST_LIST] = "list",         [REQUEST_REMOVE] = "remove",   [REQUEST_ENROL] = "enrol",
        [REQUEST_IDENTIFY] = "identify", [REQUEST_UNLOCK] = "unlock",   [REQUEST_PAUSE] = "pause",
        [REQUEST_RESUME] = "resume",     [REQUEST_EXPORT] = "export",   [REQUEST_IMPORT] = "import",
        [REQUEST_REBIND] = "rebind",
    };
    /* Anyone else who asks for a change can ask it only for their own account. */
    const char *by = is_administrator(job->peer.uid) ? job->request.by : job->account.name;
    return (struct audit_entry){
        .priority = outcome == OUTCOME_FAULT ? LOG_ERR : LOG_NOTICE,
        .event = events[job->request.kind],
        .outcome = outcome_names[outcome],
        .service = job->request.service,
        .camera_was_on = job->used_camera,
        .caller = job->peer.caller,
        .by = job->request.by[0] && outcome != OUTCOME_DENIED ? by : NULL,
        .seconds = clock_now() - job->began,
    };
}

void log_job(const struct job *job, const struct answer *answer)
{
    struct audit_entry entry = entry_for(job, answer->outcome);
    /* What is typed for a name that does not exist is often a password. */
    entry.user = job->account.name[0] || !job->request.user[0] ? job->account.name : "?";
    entry.look = job->look;
    entry.camera = job->camera;
    entry.cover = job->cover;
    entry.reason = answer->reason.text;
    echo(audit_write(&entry));
}

void log_change(const struct job *job, const char *user, const struct look *look, const char *what)
{
    struct audit_entry entry = entry_for(job, OUTCOME_DONE);
    entry.user = user;
    entry.look = look ? look->label : NULL;
    entry.camera = look ? look->camera : NULL;
    entry.reason = what;
    echo(audit_write(&entry));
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
