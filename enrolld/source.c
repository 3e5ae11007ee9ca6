#include "enrolld/source.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/deadline.h"
#include "common/devices/libcamera.h"
#include "enrolld/spawn.h"
#include "enrolld/store.h"

static const double turn_poll_seconds = 0.005;

static int turn = -1; /* the lock file, once it is open */

static bool is_wanted(const char *camera, const void *context)
{
    const struct model *model = context;
    for (uint32_t i = 0; model && i < model->look_count; i++)
        if (look_is_on(&model->looks[i], camera))
            return true;
    return !model;
}

static void add_once(struct sources *sources, const struct source *source)
{
    for (const struct source *old = sources->all; old < sources->all + sources->count; old++)
        if (strcmp(old->device.identity, source->device.identity) == 0 &&
            memcmp(&old->mode, &source->mode, sizeof old->mode) == 0)
            return;
    if (sources->count < DEVICES_MAX)
        sources->all[sources->count++] = *source;
}

/* With a model, once for each mode that its looks have on that camera, latest first. */
static void add(struct sources *sources, struct source source, const struct model *model)
{
    if (!model)
        sources->all[sources->count++] = source;
    for (uint32_t i = model ? model->look_count : 0; i-- > 0;) {
        source.mode = model->looks[i].mode;
        if (look_is_on(&model->looks[i], source.device.identity))
            add_once(sources, &source);
    }
}

static enum outcome find_named(const char *path, const struct model *model, struct sources *sources,
                               struct error *error)
{
    struct source source = {.kind = SOURCE_DEVICE};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        source = (struct source){.kind = SOURCE_FOLDER, .device.identity = "folder"};
    else if (!device_describe(path, &source.device, error))
        return STOP(error, OUTCOME_NO_CAMERA, "no camera: %s", error->text);
    if (source.device.behind_closed_lid)
        return STOP(error, OUTCOME_NO_CAMERA, "the lid is closed");
    if (!is_wanted(source.device.identity, model))
        return STOP(error, OUTCOME_NO_CAMERA,
                    "no look was enrolled on this camera; run `wmlrc add` to use it");
    add(sources, source, model);
    return OUTCOME_DONE;
}

/* libcamera takes too long to be asked before every prompt, so its cameras count as present. */
static size_t list_enrolled(const struct model *model, struct device devices[DEVICES_MAX],
                            struct error *why_none)
{
    size_t count = devices_list_some(is_wanted, model, devices);
    error_set(why_none, "no camera with an enrolled look is present; see `wmlrc doctor`");
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++)
        if (count < DEVICES_MAX && libcamera_is_named(look->camera))
            count += libcamera_describe(look->camera, &devices[count], why_none);
    return count;
}

static size_t list_all(struct device devices[DEVICES_MAX], struct error *why_none)
{
    size_t count = devices_list(devices);
    if (!devices_miss_image_processor(devices, count, why_none))
        error_set(why_none, "no camera; see `wmlrc cameras`");
    return count;
}

enum outcome sources_find(const struct settings *settings, const struct model *model,
                          struct sources *sources, struct error *error)
{
    sources->count = 0;
    if (settings->camera.device[0])
        return find_named(settings->camera.device, model, sources, error);

    struct device devices[DEVICES_MAX];
    struct error why;
    size_t present = model ? list_enrolled(model, devices, &why) : list_all(devices, &why);
    for (size_t i = 0; i < present; i++) {
        if (devices[i].behind_closed_lid)
            error_set(&why, "the lid is closed");
        else if (!devices[i].loopback)
            add(sources, (struct source){.kind = SOURCE_DEVICE, .device = devices[i]}, model);
    }
    return sources->count > 0 ? OUTCOME_DONE : STOP(error, OUTCOME_NO_CAMERA, "%s", why.text);
}

bool sources_include(const struct sources *sources, const char *camera)
{
    for (size_t i = 0; i < sources->count; i++)
        if (strcmp(sources->all[i].device.identity, camera) == 0)
            return true;
    return false;
}

const char *source_name(const struct job *job, const struct source *source)
{
    return source->kind == SOURCE_DEVICE   ? source->device.path
           : source->kind == SOURCE_FOLDER ? job->settings.camera.device
                                           : "the photos";
}

enum outcome source_await_turn(const struct job *job, double deadline, struct error *error)
{
    if (turn < 0)
        turn = store_open(job->settings.models, STORE_EVERYONE, "turn", O_RDWR | O_CREAT, error);
    if (turn < 0)
        return OUTCOME_FAULT;
    job_allow_seconds(deadline - clock_now());
    while (flock(turn, LOCK_EX | LOCK_NB) != 0) {
        struct error cause;
        if (job_wait(job, -1, clock_now() + turn_poll_seconds, &cause) == OUTCOME_CANCELLED)
            return STOP(error, OUTCOME_CANCELLED, "%s", cause.text);
        if (clock_now() >= deadline)
            return STOP(error, OUTCOME_CAMERA_BUSY, "the camera is busy with another attempt");
    }
    return OUTCOME_DONE;
}

void source_end_turn(void)
{
    workers_reap();
    if (turn >= 0)
        flock(turn, LOCK_UN);
}
