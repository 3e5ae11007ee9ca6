#include "enrolld/source.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "enrolld/store.h"

static const double turn_poll_seconds = 0.005;

static bool find_named(struct job *job, const char *path, struct source *source)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        *source = (struct source){.kind = SOURCE_FOLDER, .device.identity = "folder"};
        return true;
    }
    source->kind = SOURCE_DEVICE;
    struct error error;
    if (!device_describe(path, &source->device, &error))
        return STOP(job, OUTCOME_NO_CAMERA, "no camera: %s", error.text);
    return !source->device.behind_closed_lid || STOP(job, OUTCOME_NO_CAMERA, "the lid is closed");
}

static bool has_look_on(const char *camera, const void *context)
{
    const struct model *model = context;
    for (uint32_t i = 0; model && i < model->look_count; i++)
        if (strcmp(model->looks[i].camera, camera) == 0)
            return true;
    return !model;
}

size_t sources_list(struct job *job, const struct model *model, struct source sources[DEVICES_MAX])
{
    if (job->settings.camera.device[0])
        return find_named(job, job->settings.camera.device, &sources[0]) &&
               (has_look_on(sources[0].device.identity, model) ||
                STOP(job, OUTCOME_NO_CAMERA,
                     "no look was enrolled on this camera; run `wmlrc add` to use it"));

    struct device devices[DEVICES_MAX];
    size_t present = devices_list_some(has_look_on, model, devices), count = 0;
    const char *why = model ? "no camera with an enrolled look is present; see `wmlrc doctor`"
                            : "no camera; see `wmlrc cameras`";
    for (size_t i = 0; i < present; i++) {
        if (devices[i].behind_closed_lid)
            why = "the lid is closed";
        else if (!devices[i].loopback)
            sources[count++] = (struct source){.kind = SOURCE_DEVICE, .device = devices[i]};
    }
    if (count == 0)
        (void)STOP(job, OUTCOME_NO_CAMERA, "%s", why);
    return count;
}

bool source_for_model(struct job *job, const struct model *model, struct source *source)
{
    struct source sources[DEVICES_MAX];
    if (sources_list(job, model, sources) == 0)
        return false;
    *source = sources[0];
    return true;
}

bool source_suits(const struct source *source, const struct look *look)
{
    return strcmp(source->device.identity, look->camera) == 0;
}

const char *source_name(const struct job *job, const struct source *source)
{
    return source->kind == SOURCE_DEVICE   ? source->device.path
           : source->kind == SOURCE_FOLDER ? job->settings.camera.device
                                           : "the photos";
}

bool source_await_turn(struct job *job, double deadline)
{
    int fd = store_open(job->settings.models, STORE_EVERYONE, "turn", O_RDWR | O_CREAT,
                        &job->answer.reason);
    if (fd < 0)
        return false;
    job_allow_seconds(deadline - clock_now());
    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        job_wait(job, -1, clock_now() + turn_poll_seconds);
        if (job->answer.outcome == OUTCOME_CANCELLED || clock_now() >= deadline) {
            close(fd);
            return job->answer.outcome != OUTCOME_CANCELLED &&
                   STOP(job, OUTCOME_CAMERA_BUSY, "the camera is busy with another attempt");
        }
    }
    return true;
}
