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

enum outcome job_send(const struct job *job, const void *message, size_t size, struct error *error)
{
    if (!packet_send(job->client, message, size, NULL, clock_now() + SEND_SECONDS))
        return STOP(error, OUTCOME_CANCELLED, "the client stopped listening");
    return OUTCOME_DONE;
}

enum outcome job_tell(const struct job *job, const struct event *event, struct error *error)
{
    return job_send(job, event, sizeof *event, error);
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

void job_use_requested_camera(struct job *job)
{
    if (job->request.camera[0])
        text_copy(job->settings.camera.device, sizeof job->settings.camera.device,
                  job->request.camera);
}

void job_record_look(struct job *job, const struct look *look)
{
    text_copy(job->look, sizeof job->look, look->label);
    text_copy(job->camera, sizeof job->camera, look->camera);
}

void job_allow_seconds(double seconds)
{
    alarm((unsigned)fmax(0, seconds) + SLACK_SECONDS);
}
