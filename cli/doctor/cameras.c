/* The cameras that the settings let an attempt use. */
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/doctor/findings.h"
#include "common/devices/libcamera.h"

static bool may_open_all(const char *pattern)
{
    glob_t nodes = {0};
    glob(pattern, 0, NULL, &nodes);
    bool may = true;
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        may &= access(nodes.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&nodes);
    return may || geteuid() == 0;
}

static void find_cameras(struct findings *findings)
{
    const char *named = findings->settings.camera.device;
    struct device *cameras = findings->cameras;
    struct error error = {"none was found; check its cable and its privacy switch"};
    size_t count = *named ? device_describe(named, cameras, &error) : devices_list(cameras);
    while (!*named && count > 0 && cameras[count - 1].loopback)
        count--;
    findings->camera_count = count;
    if (!findings->cameras_known)
        return;
    if (!*named && devices_miss_image_processor(cameras, count, &error)) {
        found(findings, count ? GRADE_WARNING : GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo apt install " LIBCAMERA_PROGRAM "   # or see docs/cameras.md");
    } else if (count == 0) {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo wmlrc cameras   # then set camera.device in %s", settings_file());
    }
}

void examine_cameras(struct findings *findings)
{
    const char *named = findings->settings.camera.device;
    struct stat status;
    if (*named && stat(named, &status) == 0 && S_ISDIR(status.st_mode)) {
        findings->cameras[findings->camera_count++] = (struct device){.identity = "folder"};
        findings->cameras_known = true;
        found(findings, GRADE_WARNING,
              "camera.device is the folder %s: its photos log in, whoever "
              "sits here",
              named);
        mend(findings, "sudoedit %s", shell_word(settings_file()).text);
        return;
    }
    findings->cameras_known = may_open_all(*named ? named : "/dev/video*");
    if (!findings->cameras_known) {
        found(findings, GRADE_SKIPPED, "you may not open every camera, though the service can");
        mend(findings, "sudo wmlrc doctor");
    }
    find_cameras(findings);
    for (size_t i = 0; i < findings->camera_count; i++) {
        const struct device *camera = &findings->cameras[i];
        const char *flaw = camera->loopback              ? ", a loopback device that users may feed"
                           : camera->behind_closed_lid   ? ", behind the closed lid"
                           : device_is_shuttered(camera) ? ", whose privacy switch is closed"
                                                         : "";
        found(findings, *flaw ? GRADE_WARNING : GRADE_OK, "%s: %s%s", camera->path, camera->name,
              flaw);
        if (*flaw)
            mend(findings, "sudo wmlrc cameras   # to choose another");
    }
}
