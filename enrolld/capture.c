#include "enrolld/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/devices/libcamera.h"

_Static_assert(FRAME_STAGES == STAGE_COUNT + 2, "the camera, a face's stages, and the score");

enum { SNOWY_FRAMES_MAX = 10 };

/* What a camera that is being given up gets for starting again with its emitter on. */
static const double restart_seconds = 0.6;

static bool is_shuttered(struct capture *capture)
{
    if (capture->source.kind == SOURCE_DEVICE && !capture->asked_privacy)
        capture->shuttered = device_is_shuttered(&capture->source.device);
    capture->asked_privacy = true;
    return capture->shuttered;
}

static enum outcome camera_failure(struct capture *capture, enum camera_status status,
                                   const char *cause, struct error *error)
{
    const char *name = source_name(capture->job, &capture->source);
    if (status == CAMERA_BUSY)
        return STOP(error, OUTCOME_CAMERA_BUSY,
                    "the camera is busy: %s is in use by another program; close it and try again",
                    name);
    return STOP(error, OUTCOME_NO_CAMERA, "%s: %s", name,
                is_shuttered(capture) ? "its privacy switch is closed; open it and try again"
                                      : cause);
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

static enum outcome open_device(struct capture *capture, struct descriptors *passed,
                                struct error *error)
{
    const struct device *device = &capture->source.device;
    int fd = device->libcamera ? libcamera_start(device, &capture->helper, error)
                               : device_open(device, error);
    if (fd < 0)
        return camera_failure(capture, errno == EBUSY ? CAMERA_BUSY : CAMERA_FAILED, error->text,
                              error);
    if (!lighting_begin(&capture->lighting, device, fd, error)) {
        close(fd);
        return camera_failure(capture, CAMERA_FAILED, error->text, error);
    }
    passed->fds[passed->count++] = fd;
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
    capture->modes = greeting->modes;
    if (greeting->status != CAMERA_OK)
        return camera_failure(capture, greeting->status, greeting->error.text, error);
    return greeting->ready ? OUTCOME_DONE : STOP(error, OUTCOME_FAULT, "%s", greeting->error.text);
}

static enum outcome start(struct capture *capture, struct error *error)
{
    workers_reap();
    if (!worker_spawn(&capture->worker, &capture->setup, error))
        return OUTCOME_FAULT;
    struct descriptors passed = {0};
    enum outcome outcome =
        capture->source.kind == SOURCE_DEVICE ? open_device(capture, &passed, error) : OUTCOME_DONE;
    return outcome == OUTCOME_DONE ? greet(capture, &passed, error) : outcome;
}

static void stop(struct capture *capture)
{
    worker_kill(&capture->worker);
    if (capture->helper > 0)
        kill(capture->helper, SIGKILL);
    capture->helper = 0;
    lighting_end(&capture->lighting);
}

enum outcome capture_begin(struct capture *capture, struct job *job, struct error *error)
{
    struct setup *setup = &capture->setup;
    bool video = capture->source.kind != SOURCE_REQUEST;
    int turns = job->settings.camera.turns;
    capture->job = job;
    setup->magic = WIRE_MAGIC;
    setup->preview = job->request.preview && is_administrator(job->peer.uid);
    setup->from_helper = capture->source.device.libcamera;
    setup->mode = capture->source.mode;
    setup->options.video = video;
    setup->options.turns = video && turns != ROTATE_AUTO ? turns : FACE_TURNS_AUTO;
    text_copy(setup->networks, sizeof setup->networks, job->settings.networks);
    job_allow_seconds(setup->deadline - clock_now());
    job->used_camera |= video;
    if (video)
        text_copy(job->camera, sizeof job->camera, capture->source.device.identity);

    if (capture->source.kind == SOURCE_FOLDER &&
        !photo_paths_add_folder(&capture->folder, job->settings.camera.device, error))
        return camera_failure(capture, CAMERA_FAILED, error->text, error);
    return start(capture, error);
}

/* Opens the next few photos, if the source is of photos and the worker has used up those it had. */
static enum outcome open_photos(struct capture *capture, struct descriptors *passed,
                                struct error *error)
{
    const struct descriptors *photos = &capture->job->descriptors;
    bool in_folder = capture->source.kind == SOURCE_FOLDER;
    size_t count = in_folder ? capture->folder.count : photos->count, *next = &capture->photos_sent;
    if (capture->source.kind == SOURCE_DEVICE || capture->frames < *next)
        return OUTCOME_DONE;
    if (*next >= count)
        return STOP(error, OUTCOME_ENDED, "there are no more photos");
    for (; passed->count < CAMERA_PHOTOS_AT_ONCE && *next < count; ++*next) {
        int fd = in_folder ? file_open(capture->folder.paths[*next])
                           : fcntl(photos->fds[*next], F_DUPFD_CLOEXEC, 0);
        if (fd < 0)
            break;
        passed->fds[passed->count++] = fd;
    }
    return passed->count > 0 ? OUTCOME_DONE
                             : camera_failure(capture, CAMERA_FAILED, strerror(errno), error);
}

static enum outcome fetch_report(struct capture *capture, enum order_kind kind,
                                 enum matcher matcher, struct error *error)
{
    struct order order = {.kind = kind, .matcher = matcher};
    struct descriptors passed = {0};
    struct report *report = &capture->report;
    size_t size = sizeof *report;
    enum outcome outcome =
        kind == ORDER_SEE_AGAIN ? OUTCOME_DONE : open_photos(capture, &passed, error);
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

/* Looks into why a device's frame may show nothing. `usable` is set if the frame is to be used. */
static enum outcome check_device(struct capture *capture, bool *usable, struct error *error)
{
    const struct report *report = &capture->report;
    if (report->sighting.sight != SIGHT_USABLE && is_shuttered(capture))
        return camera_failure(capture, CAMERA_FAILED, "", error);
    capture->snowy_frames = report->picture == PICTURE_SNOW ? capture->snowy_frames + 1 : 0;
    if (capture->snowy_frames == SNOWY_FRAMES_MAX)
        return camera_failure(capture, CAMERA_FAILED,
                              "its frames are noise; `wmlrc add` looks for a format that works",
                              error);

    enum lighting_step step =
        lighting_judge(&capture->lighting, &capture->source.device, report->picture);
    *usable = step == LIGHTING_USE;
    if (step != LIGHTING_RESTART)
        return OUTCOME_DONE;
    if (capture->give_up_at > 0)
        capture->give_up_at =
            fmin(fmax(capture->give_up_at, clock_now() + restart_seconds), capture->setup.deadline);
    stop(capture);
    return start(capture, error);
}

enum outcome capture_order(struct capture *capture, enum order_kind kind, enum matcher matcher,
                           struct error *error)
{
    if (kind == ORDER_SEE_AGAIN)
        return fetch_report(capture, kind, matcher, error);
    const struct report *report = &capture->report;
    enum outcome outcome = OUTCOME_DONE;
    for (bool usable = false; outcome == OUTCOME_DONE && !usable;) {
        outcome = fetch_report(capture, kind, matcher, error);
        if (outcome != OUTCOME_DONE)
            break;
        usable = !report->unlit;
        capture->saw_colour |= report->colour;
        if (usable && capture->source.kind == SOURCE_DEVICE)
            outcome = check_device(capture, &usable, error);
    }
    return outcome;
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
    stop(capture);
    photo_paths_free(&capture->folder);
}
