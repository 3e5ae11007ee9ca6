/* wmlrc doctor. The examinations are in doctor/. It changes nothing, and turns no camera on. */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/doctor/findings.h"
#include "cli/json.h"
#include "common/base/memory.h"

static const struct {
    const char *area;
    void (*examine)(struct findings *findings);
    bool needs_settings;
} examinations[] = {
    {"settings", examine_settings, false},
    {"service", examine_service, true},
    {"networks", examine_networks, true},
    {"cameras", examine_cameras, true},
    {"pam", examine_stacks, false},
    {"looks", examine_looks, true},
    {"permissions", examine_permissions, true},
};

int command_doctor(int argc, char **argv)
{
    static const struct syntax syntax = {
        .option = &json_option,
        .doc = "Look for what keeps face login from working, or makes it unsafe, and give the "
               "command that mends each thing. It changes nothing. Root sees more.\v"
               "Exit status: 0 no problem, 1 a problem.\n\n"
               "Examples:\n  sudo wmlrc doctor\n  wmlrc doctor --json"};
    bool as_json = arguments_parse(&syntax, argc, argv).switched;
    static struct findings findings;
    findings.list = as_json ? json_array() : NULL;
    for (size_t i = 0; i < COUNT_OF(examinations); i++) {
        findings.area = examinations[i].area;
        if (findings.settings_valid || !examinations[i].needs_settings)
            examinations[i].examine(&findings);
        else
            found(&findings, GRADE_SKIPPED, "until the settings are mended");
    }
    if (as_json)
        json_print(json_pack("{sI so}", "problems", (json_int_t)findings.problems, "findings",
                             findings.list));
    else if (findings.problems == 0)
        puts("\nNo problem was found. `sudo wmlrc test` tries the camera and your face.");
    else
        printf("\n%zu problem%s.\n", findings.problems, findings.problems == 1 ? "" : "s");
    return findings.problems == 0 ? EXIT_YES : EXIT_NO;
}
