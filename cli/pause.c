/* wmlrc off, wmlrc on */
#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"

static const struct argp_option same_person = {
    .name = "same-person",
    .key = 's',
    .doc = "Confirm that USER is still the person who was enrolled, where that is in doubt"};

static int set(enum request_kind kind, const char *doc, int argc, char **argv)
{
    struct syntax syntax = {.words = "[USER]",
                            .most = 1,
                            .doc = doc,
                            .option = kind == REQUEST_RESUME ? &same_person : NULL};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct call call = {.kind = kind, .user = arguments.words[0], .force = arguments.switched};
    if (call.force && !call.user)
        return complain("--same-person needs a user");
    const char *everyone = kind == REQUEST_PAUSE ? "everyone" : "everyone not turned off by name";
    return call_and_report(&call, "Face login is %s for %s.", kind == REQUEST_PAUSE ? "off" : "on",
                           call.user ? call.user : everyone);
}

int command_off(int argc, char **argv)
{
    return set(REQUEST_PAUSE,
               "Pause face login for a user, or for everyone. The looks are kept.\v"
               "Examples:\n  sudo wmlrc off\n  sudo wmlrc off alice",
               argc, argv);
}

int command_on(int argc, char **argv)
{
    return set(REQUEST_RESUME,
               "Undo `wmlrc off`, for a user or for everyone.\v"
               "Examples:\n  sudo wmlrc on\n  sudo wmlrc on alice",
               argc, argv);
}
