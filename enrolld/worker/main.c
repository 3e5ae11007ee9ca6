/* The worker: the only process of a login that sees frames. It turns them into sightings. */
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/base/helper.h"
#include "common/wire/packet.h"
#include "enrolld/worker/preview.h"
#include "enrolld/worker/protocol.h"
#include "enrolld/worker/sandbox.h"
#include "vision/image/codec.h"

/* The service ends us at the deadline; waiting a little longer leaves the verdict to it. */
static const double grace_seconds = 1;

struct worker {
    struct setup setup;
    struct descriptors passed;
    struct face_finder *finders[MATCHER_COUNT];
    struct camera *camera;
    struct strobe strobe;
    struct image frame;
};

static int take_passed(void *context)
{
    struct descriptors *passed = context;
    if (passed->count == 0)
        return -1;
    int first = passed->fds[0];
    memmove(passed->fds, passed->fds + 1, --passed->count * sizeof first);
    return first;
}

static bool open_finders(struct worker *worker, const struct network_files *files,
                         struct greeting *greeting)
{
    struct setup *setup = &worker->setup;
    greeting->has_networks = !setup->networks_are_optional || face_can_check_photos(files);
    if (!greeting->has_networks)
        setup->options.photo = setup->matchers[MATCHER_NETWORK] = false;
    for (enum matcher matcher = 0; matcher < MATCHER_COUNT; matcher++) {
        if (!setup->matchers[matcher])
            continue;
        struct face_finder *finder = face_open_files(
            matcher, files, setup->options.photo || setup->photo_if_colour, &greeting->error);
        if (!finder)
            return false;
        memcpy(greeting->extractors.of[matcher], face_extractor(finder), EXTRACTOR_SIZE);
        worker->finders[matcher] = finder;
    }
    return true;
}

/* `fd` is the camera's, or -1 for photos. */
static bool start_camera(struct worker *worker, int fd, struct greeting *greeting)
{
    const struct setup *setup = &worker->setup;
    int side = setup->options.video ? IMAGE_FRAME_SIDE : IMAGE_PHOTO_SIDE;
    greeting->modes.in_use = setup->mode;
    if (fd < 0)
        worker->camera = camera_from_photos(take_passed, &worker->passed, side);
    else if (setup->from_helper)
        worker->camera = camera_from_feed(fd);
    else
        greeting->status =
            camera_from_device(fd, &greeting->modes, &worker->camera, &greeting->error);
    return greeting->status == CAMERA_OK;
}

/* The weights are opened as root but read only without it, and while the camera wakes. */
static bool get_ready(struct worker *worker, struct greeting *greeting)
{
    const struct setup *setup = &worker->setup;
    struct error *error = &greeting->error;
    bool photos = !setup->options.video;
    if (photos)
        image_formats_load(file_program_folder());
    int fd = take_passed(&worker->passed);
    struct network_files *files = network_files_open(setup->networks);
    bool opened =
        sandbox_drop_privileges(setup->uid, setup->gid, setup->deadline - clock_now(), error) &&
        start_camera(worker, fd, greeting);
    if (opened && !setup->options.nod) /* a nod takes as long as the head does */
        helper_start();
    opened = opened && open_finders(worker, files, greeting);
    network_files_close(files);
    if (!opened || !(photos ? sandbox_seal_for_photos(error)
                            : sandbox_seal(setup->from_helper ? -1 : fd, error)))
        return false;

    for (int matcher = 0; fd >= 0 && matcher < MATCHER_COUNT; matcher++)
        if (worker->finders[matcher])
            face_warm(worker->finders[matcher]);
    return true;
}

/* False if there is no frame to look at. */
static bool take_frame(struct worker *worker, struct report *report)
{
    const struct setup *setup = &worker->setup;
    double start = clock_now();
    image_free(&worker->frame);
    report->status = worker->camera->next(worker->camera, setup->deadline + grace_seconds,
                                          &worker->frame, &report->error);
    report->camera_seconds = (float)(clock_now() - start);
    if (report->status != CAMERA_OK)
        return false;
    report->unlit = setup->options.video && strobe_is_unlit(&worker->strobe, &worker->frame);
    return !report->unlit;
}

static void obey(struct worker *worker, struct order order, struct report *report)
{
    const struct setup *setup = &worker->setup;
    report->sighting.matcher = order.matcher;
    if (order.kind != ORDER_SEE_AGAIN && !take_frame(worker, report))
        return;
    if (setup->options.video || setup->options.enrolling) {
        report->picture = picture_judge(&worker->frame);
        report->grey = !image_has_colour(&worker->frame);
        report->colour =
            report->picture >= PICTURE_DIM && !report->grey && image_varies_in_hue(&worker->frame);
    }
    if (order.kind == ORDER_GLANCE)
        return;
    struct face_finder *finder = worker->finders[order.matcher];
    struct face_options options = setup->options;
    options.photo |= setup->photo_if_colour && report->colour;
    face_see(finder, &worker->frame, options, &report->sighting);
    memcpy(report->stage_seconds, face_stage_seconds(finder), sizeof report->stage_seconds);
    if (setup->preview)
        preview_make(&report->preview, &worker->frame, &report->sighting);
}

int main(void)
{
    static struct worker worker;
    struct setup *setup = &worker.setup;
    prctl(PR_SET_DUMPABLE, 0);
    if (packet_receive(WORKER_SOCKET, setup, sizeof *setup, &worker.passed,
                       clock_now() + WIRE_TIMEOUT_MAX) != sizeof *setup ||
        setup->magic != WIRE_MAGIC) {
        fputs(WORKER_PROGRAM " is started by enrolld, not by hand\n", stderr);
        return 1;
    }

    double deadline = setup->deadline + grace_seconds;
    struct greeting greeting = {0};
    greeting.ready = get_ready(&worker, &greeting);
    bool wanted =
        packet_send(WORKER_SOCKET, &greeting, sizeof greeting, NULL, deadline) && greeting.ready;
    struct order order;
    while (wanted && packet_receive(WORKER_SOCKET, &order, sizeof order, &worker.passed,
                                    deadline) == sizeof order) {
        struct report report = {0};
        obey(&worker, order, &report);
        wanted = packet_send(WORKER_SOCKET, &report, sizeof report, NULL, deadline);
    }
    _exit(0); /* the libraries' exit handlers would need calls that the sandbox forbids */
}
