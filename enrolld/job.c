#include "enrolld/job.h"

#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/deadline.h"

enum { SEND_SECONDS = 2, SLACK_SECONDS = 10 };

void event_begin(struct event *event, enum event_kind kind)
{
    memset(event, 0, sizeof *event);
    event->magic = WIRE_MAGIC;
    event->kind = kind;
}

bool job_tell(struct job *job, const struct event *event)
{
    return packet_send(job->client, event, sizeof *event, NULL, clock_now() + SEND_SECONDS) ||
           STOP(job, OUTCOME_CANCELLED, "the client stopped listening");
}

bool job_note(struct job *job, uint32_t photo, const char *format, ...)
{
    struct event event;
    event_begin(&event, EVENT_NOTE);
    event.note.photo = photo;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event.note.text, sizeof event.note.text, format, arguments);
    va_end(arguments);
    return job_tell(job, &event);
}

bool job_wait(struct job *job, int fd, double deadline)
{
    struct pollfd watched[] = {{.fd = job->client}, {.fd = fd, .events = POLLIN}};
    for (int wait; (wait = deadline_milliseconds(deadline)) > 0;) {
        if (poll(watched, 2, wait) <= 0)
            continue;
        if (watched[0].revents)
            return STOP(job, OUTCOME_CANCELLED, "the client went away");
        return clock_now() < deadline; /* the machine may have slept meanwhile */
    }
    return false;
}

void job_allow_seconds(double seconds)
{
    alarm((unsigned)fmax(0, seconds) + SLACK_SECONDS);
}
