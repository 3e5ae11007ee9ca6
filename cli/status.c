/* wmlrc status */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/policies.h"
#include "cli/roster.h"
#include "cli/stack/survey.h"

static void collect_service(const struct surveyed *surveyed, void *status)
{
    if (surveyed->face_is_on || surveyed->listed)
        json_array_append_new(json_object_get(status, surveyed->face_is_on ? "enabled" : "broken"),
                              json_text(surveyed->service));
}

static const char *group_of(const struct user_event *user)
{
    if (user->damaged)
        return "damaged";
    if (user->look_count == 0)
        return NULL;
    if (user->paused)
        return "off";
    if (user->locked_seconds)
        return "locked_out";
    if (user->obstacle != OUTCOME_DONE)
        return user->obstacle == OUTCOME_NO_CAMERA ? "no_camera" : "blocked";
    return user->unchecked ? "unchecked" : "ready";
}

static void collect_user(const struct user_event *user, void *status)
{
    if (group_of(user))
        json_array_append_new(json_object_get(status, group_of(user)), json_text(user->name));
}

static void collect_policies(json_t *status)
{
    static struct settings settings;
    const json_t *enabled = json_object_get(status, "enabled");
    if (!settings_load(config_path, &settings, &(struct error){0}))
        return; /* the call to the service says why */
    for (size_t i = 0; i < json_array_size(enabled); i++) {
        const char *service = json_string_value(json_array_get(enabled, i));
        json_object_set_new(json_object_get(status, "policies"), service,
                            policies_describe(&settings, service));
    }
    json_object_set_new(status, "mistakes", policies_find_mistakes(&settings));
}

static void print_names(const json_t *names, const char *between)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("%s%s", i ? between : "", json_string_value(json_array_get(names, i)));
}

/* Returns how many there were. With none, it prints `otherwise`, or no row if that is NULL. */
static size_t print_row(const json_t *status, const char *key, const char *title,
                        const char *otherwise)
{
    const json_t *names = json_object_get(status, key);
    size_t count = json_array_size(names);
    if (count == 0 && !otherwise)
        return 0;
    printf("%-13s%s", title, count == 0 ? otherwise : "");
    print_names(names, ", ");
    putchar('\n');
    return count;
}

static void print_policy(const char *service, const json_t *policy)
{
    const json_t *groups = json_object_get(policy, "groups");
    const json_t *covers = json_object_get(policy, "covers");
    printf("  %-10s %s, %s, %g s; %s", service,
           json_string_value(json_object_get(policy, "security")),
           json_is_true(json_object_get(policy, "nod")) ? "nod" : "no nod",
           json_real_value(json_object_get(policy, "timeout")),
           json_array_size(covers) ? "" : "no face is allowed");
    print_names(covers, ", ");
    if (json_is_array(groups))
        printf("; only for %s", json_array_size(groups) ? "" : "nobody");
    print_names(groups, ", ");
    putchar('\n');
}

static void print_text(const json_t *status, const struct roster *roster, bool answered)
{
    const char *service;
    json_t *policy;
    print_row(status, "enabled", "Enabled for:", "no service; try `sudo wmlrc enable sudo`");
    json_object_foreach(json_object_get(status, "policies"), service, policy)
    {
        print_policy(service, policy);
    }
    size_t troubles = print_row(status, "broken", "No PAM line:", NULL);
    if (answered)
        print_row(status, "ready", "Ready:", "nobody");
    print_row(status, "unchecked", "Not checked:", NULL);
    print_row(status, "off", "Off:", NULL);
    print_row(status, "locked_out", "Locked out:", NULL);
    troubles += print_row(status, "damaged", "Damaged:", NULL);
    troubles += print_row(status, "blocked", "Blocked:", NULL);
    if (print_row(status, "no_camera", "No camera:", NULL))
        puts("Connect their camera, or bind their looks to another with `sudo wmlrc rebind`.");
    const json_t *mistakes = json_object_get(status, "mistakes");
    for (size_t i = 0; i < json_array_size(mistakes); i++)
        printf("%-13s%s\n", "Settings:", json_string_value(json_array_get(mistakes, i)));
    if (roster->fault.text[0])
        puts(printable(roster->fault.text).text);
    if (roster->paused)
        puts("Face login is off for everyone; `sudo wmlrc on` resumes it.");
    if (troubles > 0 || roster->fault.text[0])
        puts("`wmlrc doctor` says what to do.");
}

int command_status(int argc, char **argv)
{
    static const struct syntax syntax = {
        .option = &json_option,
        .doc = "Show which services have face login, under which settings, and for whom: everyone "
               "for an administrator, otherwise you.\v"
               "Examples:\n  wmlrc status\n  sudo wmlrc status --json"};
    bool as_json = arguments_parse(&syntax, argc, argv).switched;
    json_t *status = json_pack("{s[] s[] s{} s[] s[] s[] s[] s[] s[] s[] s[]}", "enabled", "broken",
                               "policies", "mistakes", "ready", "off", "locked_out", "damaged",
                               "blocked", "no_camera", "unchecked");
    struct roster roster = {.visit = collect_user, .context = status};
    struct error error;
    bool answered = roster_fetch(&roster, &error);
    json_object_update_new(status,
                           json_pack("{sb sb}", "service", answered, "paused", roster.paused));
    survey_stacks(collect_service, status);
    collect_policies(status);
    if (as_json) {
        json_print(status);
    } else {
        print_text(status, &roster, answered);
        json_decref(status);
    }
    if (!answered)
        complain("%s", error.text);
    return EXIT_YES;
}
