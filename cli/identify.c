/* wmlrc identify */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"
#include "common/base/text.h"

int command_identify(int argc, char **argv)
{
    static const struct syntax syntax = {
        .words = "[IMAGE]",
        .most = 1,
        .doc = "Print which enrolled user a photo or the camera shows, or \"nobody\". "
               "It makes no photo check, and logs nobody in.\v"
               "Exit status: 0 a user, 1 nobody, 2 could not look.\n\n"
               "Examples:\n  sudo wmlrc identify\n  sudo wmlrc identify visitor.jpg"};
    const char *image = arguments_parse(&syntax, argc, argv).words[0];
    struct call call = {.kind = REQUEST_IDENTIFY};
    struct error error;
    if (image && !call_attach(&call, image, &error))
        return complain("%s", error.text);

    struct answer answer = call_service(&call);
    if (answer.outcome == OUTCOME_DONE) {
        puts(printable(answer.reason.text).text);
        return EXIT_YES;
    }
    if (answer.outcome == OUTCOME_NOT_RECOGNISED || answer.outcome == OUTCOME_NO_FACE) {
        puts("nobody");
        complain("%s", answer.reason.text);
        return EXIT_NO;
    }
    return image && answer.outcome == OUTCOME_REFUSED
               ? complain("%s: %s", image, answer.reason.text)
               : complain("%s", answer.reason.text);
}
