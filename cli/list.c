/* wmlrc list */
#include <stdio.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/roster.h"
#include "common/base/text.h"
#include "core/names.h"

struct date {
    char text[32];
};

static struct date date_of(const struct look_event *look)
{
    struct date date;
    struct tm parts;
    if (!localtime_r(&(time_t){look->enrolled_at}, &parts) ||
        !strftime(date.text, sizeof date.text, "%F", &parts))
        text_copy(date.text, sizeof date.text, "?");
    return date;
}

static json_t *user_json(const struct roster_user *user)
{
    json_t *looks = json_array();
    for (const struct look_event *look = user->looks; look < user->looks + user->look_count; look++)
        json_array_append_new(
            looks,
            json_pack("{so ss si si sb so sI}", "label", json_text(look->label), "matcher",
                      matcher_names[look->matcher], "samples", (int)look->samples, "masked_samples",
                      (int)look->masked_samples, "photo_check", (int)look->photo_check, "camera",
                      json_text(look->camera), "enrolled_at", (json_int_t)look->enrolled_at));
    const struct user_event *state = &user->state;
    return json_pack("{so sb si si so so so}", "user", json_text(state->name), "paused",
                     (int)state->paused, "failures", (int)state->failures, "locked_seconds",
                     (int)state->locked_seconds, "fault",
                     state->fault[0] ? json_text(state->fault) : json_null(), "obstacle",
                     state->obstacle == OUTCOME_DONE ? json_null() : json_text(state->cause.text),
                     "looks", looks);
}

static void print_json(const struct roster *roster)
{
    json_t *users = json_array();
    for (size_t i = 0; i < roster->count; i++)
        json_array_append_new(users, user_json(&roster->users[i]));
    json_print(json_pack("{sb so}", "paused", roster->paused, "users", users));
}

static void print_look(const struct look_event *look)
{
    printf("  %-12s %s  %s, %u sample%s", printable(look->label).text, date_of(look).text,
           matcher_names[look->matcher], look->samples, look->samples == 1 ? "" : "s");
    if (look->masked_samples > 0)
        printf(" and %u masked", look->masked_samples);
    printf("%s, camera %s\n", look->photo_check ? "" : ", no photo check",
           printable(look->camera).text);
}

static void print_user(const struct roster_user *user)
{
    const struct user_event *state = &user->state;
    printf("%s", printable(state->name).text);
    if (user->look_count == 0 && !state->fault[0])
        printf(" has no looks");
    if (state->paused)
        printf(" (off)");
    if (state->locked_seconds)
        printf(" (locked out for %u s)", state->locked_seconds);
    putchar('\n');
    for (const struct look_event *look = user->looks; look < user->looks + user->look_count; look++)
        print_look(look);
    if (state->obstacle != OUTCOME_DONE && user->look_count > 0)
        printf("  cannot log in: %s\n", printable(state->cause.text).text);
}

int command_list(int argc, char **argv)
{
    static const struct syntax syntax = {
        .words = "[USER]",
        .most = 1,
        .option = &json_option,
        .doc = "List the enrolled looks: everyone's for an administrator, otherwise your own.\v"
               "Examples:\n  sudo wmlrc list\n  wmlrc list alice --json"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct roster roster;
    struct error error;
    int status = EXIT_YES;
    if (!roster_fetch(arguments.words[0], &roster, &error)) {
        status = complain("%s", error.text);
    } else if (arguments.switched) {
        print_json(&roster);
    } else {
        if (roster.count == 0)
            puts("Nobody is enrolled; run `sudo wmlrc add`.");
        if (roster.paused)
            puts("Face login is off for everyone; `sudo wmlrc on` resumes it.");
        for (size_t i = 0; i < roster.count; i++) {
            print_user(&roster.users[i]);
            if (roster.users[i].state.fault[0])
                status = complain("%s", roster.users[i].state.fault);
        }
    }
    roster_free(&roster);
    return status;
}
