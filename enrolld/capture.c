#include "enrolld/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/file.h"

_Static_assert(FRAME_STAGES == STAGE_COUNT + 2, "the camera, a face's stages, and the score");

static enum outcome camera_failure(const struct capture *capture, enum camera_status status,
                                   const char *cause, struct error *error)
{
    const char *name = source_name(capture->job, &capture->source);
    if (status == CAMERA_BUSY)
        return STOP(error, OUTCOME_CAMERA_BUSY,
                    "the camera is busy: %s is in use by another program; close it and try again",
                    name);
    return STOP(error, OUTCOME_NO_CAMERA, "%s: %s", name, cause);
}

static enum outcome invalid_message(struct error *error)
{
    return STOP(error, OUTCOME_FAULT, "the worker sent a message that makes no sense");
}

/* Sends a packet, closes the descriptors that went with it, and receives the reply. `reply_size`
 * goes in as the room for it, and comes out as its size. */
static enum outcome exchange(struct capture *capture, const void *packet, size_t size,
                             struct descriptors *passed, void *reply, size_t *reply_size,
                             struct error *error)
{
    int socket = capture->worker.socket;
    double deadline = capture->give_up_at > 0 ? capture->give_up_at : capture->setup.deadline;
    bool sent = packet_send(socket, packet, size, passed, deadline);
    descriptors_close(passed);
    enum outcome outcome = job_wait(capture->job, socket, deadline, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    *reply_size = sent ? packet_receive(socket, reply, *reply_size, NULL, deadline) : 0;
    if (*reply_size > 0)
        return OUTCOME_DONE;
    worker_explain_death(&capture->worker, error);
    return OUTCOME_FAULT;
}

static enum outcome open_source(struct capture *capture, struct descriptors *passed,
                                struct error *error)
{
    if (capture->source.kind == SOURCE_FOLDER &&
        !photo_paths_add_folder(&capture->folder, capture->job->settings.camera.device, error))
        return camera_failure(capture, CAMERA_FAILED, error->text, error);
    if (capture->source.kind == SOURCE_DEVICE) {
        int fd = device_open(&capture->source.device, error);
        if (fd < 0)
            return camera_failure(capture, errno == EBUSY ? CAMERA_BUSY : CAMERA_FAILED,
                                  error->text, error);
        passed->fds[passed->count++] = fd;
    }
    return OUTCOME_DONE;
}

static enum outcome greet(struct capture *capture, struct descriptors *passed, struct error *error)
{
    struct greeting *greeting = &capture->greeting;
    size_t size = sizeof *greeting;
    enum outcome outcome =
        exchange(capture, &capture->setup, sizeof capture->setup, passed, greeting, &size, error);
    if (outcome == OUTCOME_ENDED && capture->give_up_at == 0)
        return camera_failure(capture, CAMERA_FAILED, "it did not start in time", error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!greeting_is_valid(greeting, size))
        return invalid_message(error);
    if (greeting->status != CAMERA_OK)
        return camera_failure(capture, greeting->status, greeting->error.text, error);
    return greeting->ready ? OUTCOME_DONE : STOP(error, OUTCOME_FAULT, "%s", greeting->error.text);
}

enum outcome capture_begin(struct capture *capture, struct job *job, struct error *error)
{
    struct setup *setup = &capture->setup;
    bool video = capture->source.kind != SOURCE_REQUEST;
    int turns = job->settings.camera.turns;
    capture->job = job;
    setup->magic = WIRE_MAGIC;
    setup->preview = job->request.preview && is_administrator(job->peer.uid);
    setup->options.video = video;
    setup->options.turns = video && turns != ROTATE_AUTO ? turns : FACE_TURNS_AUTO;
    text_copy(setup->networks, sizeof setup->networks, job->settings.networks);
    job_allow_seconds(setup->deadline - clock_now());
    job->used_camera |= video;

    workers_reap();
    if (!worker_spawn(&capture->worker, setup, error))
        return OUTCOME_FAULT;
    struct descriptors passed = {0};
    enum outcome outcome = open_source(capture, &passed, error);
    return outcome == OUTCOME_DONE ? greet(capture, &passed, error) : outcome;
}

/* Opens the next photo, if the source is of photos. */
static enum outcome open_photo(struct capture *capture, struct descriptors *passed,
                               struct error *error)
{
    const struct descriptors *photos = &capture->job->descriptors;
    bool in_folder = capture->source.kind == SOURCE_FOLDER;
    if (capture->source.kind == SOURCE_DEVICE)
        return OUTCOME_DONE;
    if (capture->frames >= (in_folder ? capture->folder.count : photos->count))
        return STOP(error, OUTCOME_ENDED, "there are no more photos");
    int fd = in_folder ? file_open(capture->folder.paths[capture->frames])
                       : fcntl(photos->fds[capture->frames], F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return camera_failure(capture, CAMERA_FAILED, strerror(errno), error);
    passed->fds[passed->count++] = fd;
    return OUTCOME_DONE;
}

enum outcome capture_order(struct capture *capture, enum order_kind kind, enum matcher matcher,
                           struct error *error)
{
    struct order order = {.kind = kind, .matcher = matcher};
    struct descriptors passed = {0};
    struct report *report = &capture->report;
    size_t size = sizeof *report;
    enum outcome outcome =
        kind == ORDER_SEE_AGAIN ? OUTCOME_DONE : open_photo(capture, &passed, error);
    if (outcome == OUTCOME_DONE)
        outcome = exchange(capture, &order, sizeof order, &passed, report, &size, error);
    if (outcome == OUTCOME_ENDED && capture->give_up_at == 0 && capture->frames == 0 &&
        capture->source.kind == SOURCE_DEVICE)
        return camera_failure(capture, CAMERA_FAILED, "it sent no frames", error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!report_is_valid(report, size, order))
        return invalid_message(error);
    if (report->status != CAMERA_OK && report->status != CAMERA_BAD_PHOTO)
        return camera_failure(capture, report->status, report->error.text, error);
    capture->frames += kind != ORDER_SEE_AGAIN;
    return OUTCOME_DONE;
}

void capture_describe(const struct capture *capture, struct event *event)
{
    const struct report *report = &capture->report;
    struct frame_event *frame = &event->frame;
    event_begin(event, EVENT_FRAME);
    frame->sight = report->sighting.sight;
    frame->cover = report->sighting.cover;
    frame->flaw = report->sighting.flaw;
    frame->seconds[0] = report->camera_seconds;
    memcpy(frame->seconds + 1, report->stage_seconds, sizeof report->stage_seconds);
    frame->preview = report->preview;
}

void capture_end(struct capture *capture)
{
    worker_kill(&capture->worker);
    photo_paths_free(&capture->folder);
}
