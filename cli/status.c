/* wmlrc status */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/roster.h"
#include "cli/stack/survey.h"
#include "common/base/text.h"

static void collect(const struct surveyed *surveyed, void *status)
{
    if (surveyed->face_is_on || surveyed->listed)
        json_array_append_new(json_object_get(status, surveyed->face_is_on ? "enabled" : "broken"),
                              json_text(surveyed->service));
}

static void collect_users(const struct roster *roster, json_t *status)
{
    for (size_t i = 0; i < roster->count; i++) {
        const struct user_event *state = &roster->users[i].state;
        const char *group = state->fault[0]                    ? "damaged"
                            : roster->users[i].look_count == 0 ? NULL
                            : state->paused                    ? "off"
                            : state->locked_seconds            ? "locked_out"
                            : state->obstacle != OUTCOME_DONE  ? "blocked"
                                                               : "ready";
        if (group)
            json_array_append_new(json_object_get(status, group), json_text(state->name));
    }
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
    for (size_t i = 0; i < count; i++)
        printf("%s%s", i ? ", " : "", json_string_value(json_array_get(names, i)));
    putchar('\n');
    return count;
}

static void print_text(const json_t *status, const struct roster *roster, bool answered)
{
    print_row(status, "enabled", "Enabled for:", "no service; try `sudo wmlrc enable sudo`");
    size_t troubles = print_row(status, "broken", "No PAM line:", NULL);
    if (answered)
        print_row(status, "ready", "Ready:", "nobody");
    print_row(status, "off", "Off:", NULL);
    print_row(status, "locked_out", "Locked out:", NULL);
    troubles += print_row(status, "damaged", "Damaged:", NULL);
    troubles += print_row(status, "blocked", "Blocked:", NULL);
    if (roster->fault.text[0]) {
        puts(printable(roster->fault.text).text);
        troubles++;
    }
    if (roster->paused)
        puts("Face login is off for everyone; `sudo wmlrc on` resumes it.");
    if (troubles > 0)
        puts("`wmlrc doctor` says what to do.");
}

int command_status(int argc, char **argv)
{
    static const struct syntax syntax = {
        .option = &json_option,
        .doc = "Show which services have face login, and for whom: everyone for an administrator, "
               "otherwise you.\vExamples:\n  wmlrc status\n  sudo wmlrc status --json"};
    bool as_json = arguments_parse(&syntax, argc, argv).switched;
    struct roster roster;
    struct error error;
    bool answered = roster_fetch(NULL, &roster, &error);
    json_t *status =
        json_pack("{s[] s[] sb sb s[] s[] s[] s[] s[]}", "enabled", "broken", "service", answered,
                  "paused", roster.paused, "ready", "off", "locked_out", "damaged", "blocked");
    survey_stacks(collect, status);
    collect_users(&roster, status);
    if (as_json) {
        json_print(status);
    } else {
        print_text(status, &roster, answered);
        json_decref(status);
    }
    roster_free(&roster);
    if (!answered)
        complain("%s", error.text);
    return EXIT_YES;
}
