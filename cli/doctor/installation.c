/* The settings, the service and the networks. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/doctor/findings.h"
#include "cli/policies.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/weights/files.h"
#include "common/wire/packet.h"
#include "core/names.h"
#include "enrolld/worker/protocol.h"

static void warn_of_setting(struct findings *findings, const char *name, const char *cost)
{
    found(findings, GRADE_WARNING, "%s %s", name, cost);
    mend(findings, "sudoedit %s", shell_word(settings_file()).text);
}

static void examine_thresholds(struct findings *findings)
{
    const struct settings *settings = &findings->settings;
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        float lowest = policy_threshold(&settings->policy, MATCHER_NETWORK, cover);
        for (size_t i = 0; i < settings->entry_count; i++)
            lowest = fminf(lowest,
                           policy_threshold(&settings->entries[i].policy, MATCHER_NETWORK, cover));
        if (lowest < match_threshold(MATCHER_NETWORK, LEVEL_STANDARD, cover))
            warn_of_setting(
                findings, cover_names[cover],
                "has a threshold below the standard one, so strangers match more often");
    }
}

static void examine_policies(struct findings *findings)
{
    json_t *mistakes = policies_find_mistakes(&findings->settings);
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        found(findings, GRADE_PROBLEM, "%s", json_string_value(json_array_get(mistakes, i)));
        mend(findings, "sudoedit %s", shell_word(settings_file()).text);
    }
    json_decref(mistakes);
}

void examine_settings(struct findings *findings)
{
    const struct settings *settings = &findings->settings;
    struct error error;
    findings->settings_valid = settings_load(config_path, &findings->settings, &error);
    if (!findings->settings_valid) {
        struct stat status;
        struct shell_word file = shell_word(settings_file());
        found(findings, GRADE_PROBLEM, "%s", error.text);
        if (stat(settings_file(), &status) == 0 &&
            (status.st_uid != 0 || (status.st_mode & (S_IROTH | S_IWOTH)) != S_IROTH))
            mend(findings, "sudo chown root: %s && sudo chmod 644 %s", file.text, file.text);
        else
            mend(findings, "sudoedit %s", file.text);
        return;
    }
    found(findings, GRADE_OK, "%s security, %g s of looking", level_names[settings->policy.level],
          settings->timeout);
    if (!settings->policy.refuse_photos)
        warn_of_setting(findings, "refuse.photos", "is false, so only the nod keeps a photo out");
    if (!settings->policy.nod)
        warn_of_setting(findings, "nod", "is false, so a good photo can get in");
    if (!settings->refuse.remote)
        warn_of_setting(findings, "refuse.remote", "is false, so a remote user can borrow a face");
    if (!settings->refuse.locked_accounts)
        warn_of_setting(findings, "refuse.locked_accounts", "is false, so passwd -l stops no face");
    examine_thresholds(findings);
    examine_policies(findings);
}

void examine_service(struct findings *findings)
{
    const char *path = findings->settings.socket;
    struct error error;
    int service = packet_connect(path, &error);
    findings->service_reached = service >= 0;
    if (service >= 0) {
        close(service);
        found(findings, GRADE_OK, "listening at %s", path);
    } else {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        if (config_path)
            mend(findings, "enrolld --config %s", shell_word(config_path).text);
        else if (sd_booted() > 0)
            mend(findings,
                 "sudo systemctl enable enrolld.socket && sudo systemctl restart enrolld.socket");
        else
            mend(findings, "sudo setsid -f enrolld");
    }
    char *worker = formatted("%s/" WORKER_PROGRAM, file_program_folder());
    if (access(worker, X_OK) != 0) {
        found(findings, GRADE_PROBLEM, "%s: %m", worker);
        mend(findings, REINSTALL);
    }
    free(worker);
}

void examine_networks(struct findings *findings)
{
    size_t before = findings->problems;
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++) {
        struct error error;
        if (!network_file_check(findings->settings.networks, network_file_names[i], &error)) {
            found(findings, GRADE_PROBLEM, "%s", error.text);
            mend(findings, REINSTALL);
        }
    }
    if (findings->problems == before)
        found(findings, GRADE_OK, "all are whole in %s", findings->settings.networks);
}
