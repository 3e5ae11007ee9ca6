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

enum outcome job_tell(const struct job *job, const struct event *event, struct error *error)
{
    if (!packet_send(job->client, event, sizeof *event, NULL, clock_now() + SEND_SECONDS))
        return STOP(error, OUTCOME_CANCELLED, "the client stopped listening");
    return OUTCOME_DONE;
}

enum outcome job_tell_look(const struct job *job, const struct look *look, struct error *error)
{
    struct event event;
    event_begin(&event, EVENT_LOOK);
    text_copy(event.look.label, sizeof event.look.label, look->label);
    text_copy(event.look.camera, sizeof event.look.camera, look->camera);
    event.look.enrolled_at = look->enrolled_at;
    event.look.matcher = look->matcher;
    event.look.samples = look->sample_count;
    event.look.masked_samples = look->masked_count;
    event.look.spectrum = look->spectrum;
    event.look.photo_check = look->photo_check;
    return job_tell(job, &event, error);
}

void job_note(const struct job *job, uint32_t photo, const char *format, ...)
{
    struct event event;
    event_begin(&event, EVENT_NOTE);
    event.note.photo = photo;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event.note.text, sizeof event.note.text, format, arguments);
    va_end(arguments);
    job_tell(job, &event, &(struct error){0});
}

enum outcome job_check_client(const struct job *job, struct error *error)
{
    if (poll(&(struct pollfd){.fd = job->client}, 1, 0) > 0)
        return STOP(error, OUTCOME_CANCELLED, "the client went away");
    return OUTCOME_DONE;
}

enum outcome job_wait(const struct job *job, int fd, double deadline, struct error *error)
{
    struct pollfd watched[] = {{.fd = job->client}, {.fd = fd, .events = POLLIN}};
    for (int wait; (wait = deadline_milliseconds(deadline)) > 0;) {
        /* The machine may have slept during the wait. */
        if (poll(watched, 2, wait) > 0 && clock_now() < deadline)
            return job_check_client(job, error);
    }
    return STOP(error, OUTCOME_ENDED, "the time ran out");
}

void job_allow_seconds(double seconds)
{
    alarm((unsigned)fmax(0, seconds) + SLACK_SECONDS);
}
