/* wmlrc list */
#include <stdio.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/roster.h"
#include "core/names.h"

static json_t *look_json(const struct look_event *look)
{
    return json_pack("{so ss si si sb so sI}", "label", json_text(look->label), "matcher",
                     matcher_names[look->matcher], "samples", (int)look->samples, "masked_samples",
                     (int)look->masked_samples, "photo_check", (int)look->photo_check, "camera",
                     json_text(look->camera), "enrolled_at", (json_int_t)look->enrolled_at);
}

static void collect_user(const struct user_event *user, void *users)
{
    json_t *looks = json_array();
    for (uint32_t i = 0; i < user->look_count; i++)
        json_array_append_new(looks, look_json(&user->looks[i]));
    bool blocked = user->obstacle != OUTCOME_DONE;
    json_array_append_new(
        users, json_pack("{so sb si si so so so}", "user", json_text(user->name), "paused",
                         (int)user->paused, "failures", (int)user->failures, "locked_seconds",
                         (int)user->locked_seconds, "fault",
                         user->damaged ? json_text(user->cause.text) : json_null(), "obstacle",
                         blocked ? json_text(user->cause.text) : json_null(), "looks", looks));
}

static void print_look(const struct look_event *look)
{
    char date[32];
    struct tm parts;
    if (!localtime_r(&(time_t){look->enrolled_at}, &parts) ||
        !strftime(date, sizeof date, "%F", &parts))
        text_copy(date, sizeof date, "?");
    printf("  %-12s %s  %s, %u sample%s", printable(look->label).text, date,
           matcher_names[look->matcher], look->samples, look->samples == 1 ? "" : "s");
    if (look->masked_samples > 0)
        printf(" and %u masked", look->masked_samples);
    printf("%s, %s%s\n", look->photo_check ? "" : ", no photo check",
           look->camera[0] ? "camera " : "no camera yet", printable(look->camera).text);
}

static void print_user(const struct user_event *user, void *status)
{
    fputs(printable(user->name).text, stdout);
    if (user->look_count == 0 && !user->damaged)
        printf(" has no looks");
    if (user->paused)
        printf(" (off)");
    if (user->locked_seconds)
        printf(" (locked out for %u s)", user->locked_seconds);
    putchar('\n');
    for (uint32_t i = 0; i < user->look_count; i++)
        print_look(&user->looks[i]);
    if (user->damaged)
        *(int *)status = complain("%s", user->cause.text);
    else if (user->obstacle != OUTCOME_DONE && user->look_count > 0)
        printf("  cannot log in: %s\n", printable(user->cause.text).text);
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
    int status = EXIT_YES;
    json_t *users = arguments.switched ? json_array() : NULL;
    struct roster roster = {.user = arguments.words[0],
                            .visit = users ? collect_user : print_user,
                            .context = users ? (void *)users : &status};
    struct error error;
    if (!roster_fetch(&roster, &error)) {
        status = complain("%s", error.text);
    } else if (users) {
        json_print(json_pack("{sb sO}", "paused", roster.paused, "users", users));
    } else {
        if (roster.count == 0)
            puts("Nobody is enrolled; run `sudo wmlrc add`.");
        if (roster.paused)
            puts("Face login is off for everyone; `sudo wmlrc on` resumes it.");
    }
    json_decref(users);
    return status;
}
