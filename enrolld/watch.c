#include "enrolld/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/base/text.h"

_Static_assert(FRAME_STAGES == STAGE_COUNT + 2, "the camera, a face's stages, and the score");

static bool fails(struct watch *watch)
{
    watch->failed = true;
    return false;
}

static bool camera_fails(struct watch *watch, enum camera_status status, const char *cause)
{
    const char *name = source_name(watch->job, &watch->source);
    watch->failed = true;
    if (status == CAMERA_BUSY)
        return STOP(watch->job, OUTCOME_CAMERA_BUSY,
                    "the camera is busy: %s is in use by another program; close it and try again",
                    name);
    return STOP(watch->job, OUTCOME_NO_CAMERA, "%s: %s", name, cause);
}

/* Sends a packet, closes the descriptors that went with it, and returns the reply's size, or 0. */
static size_t exchange(struct watch *watch, const void *packet, size_t size,
                       struct descriptors *passed, void *reply, size_t reply_size)
{
    struct job *job = watch->job;
    int socket = watch->worker.socket;
    double deadline = watch->setup.deadline;
    bool sent = packet_send(socket, packet, size, passed, deadline);
    descriptors_close(passed);
    if (!job_wait(job, socket, deadline)) {
        watch->failed = job->answer.outcome == OUTCOME_CANCELLED;
        return 0;
    }
    size_t received = sent ? packet_receive(socket, reply, reply_size, NULL, deadline) : 0;
    if (received == 0) {
        worker_autopsy(&watch->worker, &job->answer.reason);
        watch->failed = true;
    }
    return received;
}

static bool sends_rubbish(struct watch *watch)
{
    watch->failed = true;
    return STOP(watch->job, OUTCOME_FAULT, "the worker sent a message that makes no sense");
}

static bool open_source(struct watch *watch, struct descriptors *passed)
{
    struct error error;
    if (watch->source.kind == SOURCE_FOLDER)
        return photo_paths_add_folder(&watch->folder, watch->job->settings.camera.device, &error) ||
               camera_fails(watch, CAMERA_FAILED, error.text);
    if (watch->source.kind == SOURCE_DEVICE) {
        int fd = device_open(&watch->source.device, &error);
        if (fd < 0)
            return camera_fails(watch, errno == EBUSY ? CAMERA_BUSY : CAMERA_FAILED, error.text);
        passed->fds[passed->count++] = fd;
    }
    return true;
}

bool watch_begin(struct watch *watch, struct job *job)
{
    struct setup *setup = &watch->setup;
    bool filming = watch->source.kind != SOURCE_REQUEST;
    int turns = job->settings.camera.turns;
    watch->job = job;
    setup->magic = WIRE_MAGIC;
    setup->preview = job->request.preview && is_administrator(job->peer.uid);
    setup->options.video = filming;
    setup->options.turns = filming && turns != ROTATE_AUTO ? turns : FACE_TURNS_AUTO;
    text_copy(setup->networks, sizeof setup->networks, job->settings.networks);
    job_allow_seconds(setup->deadline - clock_now());
    job->used_camera |= filming;

    workers_reap();
    struct descriptors passed = {0};
    if (!worker_spawn(&watch->worker, setup, &job->answer.reason) || !open_source(watch, &passed))
        return fails(watch);
    struct greeting *greeting = &watch->greeting;
    size_t size = exchange(watch, setup, sizeof *setup, &passed, greeting, sizeof *greeting);
    if (size == 0)
        return !watch->failed && camera_fails(watch, CAMERA_FAILED, "it did not start in time");
    if (!greeting_is_valid(greeting, size))
        return sends_rubbish(watch);
    if (greeting->status != CAMERA_OK)
        return camera_fails(watch, greeting->status, greeting->error.text);
    watch->failed = !greeting->ready;
    return greeting->ready || STOP(job, OUTCOME_FAULT, "%s", greeting->error.text);
}

/* Opens the next photo, if the source is of photos. False when they have run out. */
static bool open_photo(struct watch *watch, struct descriptors *passed)
{
    const struct descriptors *photos = &watch->job->photos;
    bool in_folder = watch->source.kind == SOURCE_FOLDER;
    if (watch->source.kind == SOURCE_DEVICE)
        return true;
    if (watch->frames >= (in_folder ? watch->folder.count : photos->count))
        return false;
    int fd = in_folder ? file_open(watch->folder.paths[watch->frames])
                       : fcntl(photos->fds[watch->frames], F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return camera_fails(watch, CAMERA_FAILED, strerror(errno));
    passed->fds[passed->count++] = fd;
    return true;
}

bool watch_order(struct watch *watch, enum order_kind kind, enum matcher matcher)
{
    struct order order = {.kind = kind, .matcher = matcher};
    struct descriptors passed = {0};
    if (kind != ORDER_SEE_AGAIN && !open_photo(watch, &passed))
        return false;

    struct report *report = &watch->report;
    size_t size = exchange(watch, &order, sizeof order, &passed, report, sizeof *report);
    if (size == 0)
        return !watch->failed && watch->frames == 0 && watch->source.kind == SOURCE_DEVICE &&
               camera_fails(watch, CAMERA_FAILED, "it sent no frames");
    if (!report_is_valid(report, size, order))
        return sends_rubbish(watch);
    if (report->status != CAMERA_OK && report->status != CAMERA_BAD_PHOTO)
        return camera_fails(watch, report->status, report->error.text);
    watch->frames += kind != ORDER_SEE_AGAIN;
    return true;
}

void watch_describe(const struct watch *watch, struct event *event)
{
    const struct report *report = &watch->report;
    struct frame_event *frame = &event->frame;
    event_begin(event, EVENT_FRAME);
    frame->sight = report->sighting.sight;
    frame->cover = report->sighting.cover;
    frame->flaw = report->sighting.flaw;
    frame->seconds[0] = report->camera_seconds;
    memcpy(frame->seconds + 1, report->stage_seconds, sizeof report->stage_seconds);
    frame->preview = report->preview;
}

void watch_end(struct watch *watch)
{
    worker_kill(&watch->worker);
    photo_paths_free(&watch->folder);
}
