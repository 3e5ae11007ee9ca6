/* wmlrc remove */
#include <stdlib.h>

#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"
#include "cli/question.h"
#include "common/base/memory.h"

int command_remove(int argc, char **argv)
{
    static const struct argp_option yes = {.name = "yes", .key = 'y', .doc = "Do not ask first"};
    static const struct syntax syntax = {
        .words = "USER [LABEL]",
        .least = 1,
        .most = 2,
        .option = &yes,
        .doc = "Remove one of a user's looks, or all of them.\v"
               "Examples:\n  wmlrc remove alice glasses\n  sudo wmlrc remove alice --yes"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct call call = {
        .kind = REQUEST_REMOVE, .user = arguments.words[0], .label = arguments.words[1]};
    char *what = call.label ? formatted("the look '%s' of %s", call.label, call.user)
                            : formatted("every look of %s", call.user);
    int status = EXIT_NO;
    if (arguments.switched || question_ask("Remove %s?", what))
        status = call_and_report(&call, "Removed %s.", what);
    else
        complain("nothing was removed; --yes skips the question");
    free(what);
    return status;
}
