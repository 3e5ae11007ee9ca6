/* The cameras, and the looks that were enrolled on them. */
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/call.h"
#include "cli/doctor/findings.h"
#include "cli/roster.h"
#include "common/base/text.h"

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
    if (*named) {
        findings->camera_count = device_describe(named, cameras, &error);
    } else {
        size_t count = devices_list(cameras);
        while (count > 0 && cameras[count - 1].loopback)
            count--;
        findings->camera_count = count;
    }
    if (findings->camera_count == 0 && findings->cameras_known) {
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
        const char *flaw = camera->loopback            ? ", a loopback device that users may feed"
                           : camera->behind_closed_lid ? ", behind the closed lid"
                                                       : "";
        found(findings, *flaw ? GRADE_WARNING : GRADE_OK, "%s: %s%s", camera->path, camera->name,
              flaw);
        if (*flaw)
            mend(findings, "sudo wmlrc cameras   # to choose another");
    }
}

static bool camera_is_present(const struct findings *findings, const struct look_event *look)
{
    for (size_t i = 0; i < findings->camera_count; i++)
        if (strcmp(findings->cameras[i].identity, look->camera) == 0)
            return true;
    return !findings->cameras_known;
}

static void examine_user_looks(struct findings *findings, const struct roster_user *user)
{
    const char *name = user->state.name;
    const struct look_event *end = user->looks + user->look_count, *look;
    size_t usable = 0;
    for (look = user->looks; look < end; look++)
        usable += camera_is_present(findings, look);
    for (look = user->looks; look < end; look++) {
        if (camera_is_present(findings, look))
            continue;
        found(findings, usable ? GRADE_WARNING : GRADE_PROBLEM,
              "the look '%s' of %s needs the camera %s, which is not present or not the chosen one",
              look->label, name, look->camera);
        mend(findings, "sudo wmlrc add %s   # or connect that camera", shell_word(name).text);
    }
    if (usable)
        found(findings, GRADE_OK, "%s has %zu look%s", name, usable, usable == 1 ? "" : "s");
}

static void examine_user(struct findings *findings, const struct roster_user *user)
{
    const struct user_event *state = &user->state;
    struct shell_word name = shell_word(state->name);
    if (state->fault[0]) {
        found(findings, GRADE_PROBLEM, "%s: %s", state->name, state->fault);
        if (user->look_count > 0) /* then it is the tally */
            mend(findings, "sudo wmlrc unlock %s", name.text);
        else
            mend(findings, "sudo wmlrc remove %s --yes && sudo wmlrc add %s", name.text, name.text);
    } else if (user->look_count == 0) {
        found(findings, GRADE_PROBLEM, "%s has no looks", state->name);
        mend(findings, "sudo wmlrc add %s", name.text);
    }
    examine_user_looks(findings, user);
    if (state->paused) {
        found(findings, GRADE_WARNING, "face login is off for %s", state->name);
        mend(findings, "sudo wmlrc on %s", name.text);
    }
    if (state->locked_seconds) {
        found(findings, GRADE_WARNING, "%s is locked out for %u s", state->name,
              state->locked_seconds);
        mend(findings, "sudo wmlrc unlock %s", name.text);
    }
}

/* Asks what the module asks before it prompts, for the refusals that it keeps quiet about. */
static void examine_access(struct findings *findings)
{
    const char *user = invoking_user();
    struct answer answer = call_service(&(struct call){.kind = REQUEST_CHECK, .user = user});
    if (answer.outcome != OUTCOME_REMOTE && answer.outcome != OUTCOME_ACCOUNT_LOCKED)
        return;
    if (answer.outcome == OUTCOME_ACCOUNT_LOCKED && strcmp(user, "root") == 0)
        return; /* as it is on many machines */
    found(findings, GRADE_WARNING, "%s gets no face login here: %s", user, answer.reason.text);
    if (answer.outcome == OUTCOME_REMOTE)
        mend(findings, "loginctl list-sessions   # sit at the machine, and end your remote ones");
    else
        mend(findings, "sudo usermod --unlock --expiredate '' %s", shell_word(user).text);
}

void examine_looks(struct findings *findings)
{
    struct roster roster = {0};
    struct error error;
    if (!findings->service_reached) {
        found(findings, GRADE_SKIPPED, "only the service knows them");
    } else if (!roster_fetch(NULL, &roster, &error)) {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo journalctl -t enrolld   # after mending what is above");
    } else if (roster.count == 0) {
        found(findings, GRADE_PROBLEM, "nobody is enrolled");
        mend(findings, "sudo wmlrc add");
    }
    if (roster.paused) {
        found(findings, GRADE_WARNING, "face login is off for everyone");
        mend(findings, "sudo wmlrc on");
    }
    for (size_t i = 0; i < roster.count; i++)
        examine_user(findings, &roster.users[i]);
    if (roster.count > 0)
        examine_access(findings);
    roster_free(&roster);
}
