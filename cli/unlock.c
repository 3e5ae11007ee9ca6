/* wmlrc unlock */
#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"

int command_unlock(int argc, char **argv)
{
    static const struct syntax syntax = {
        .words = "USER",
        .least = 1,
        .most = 1,
        .doc = "Clear a user's failed attempts, which ends a lock-out.\v"
               "Example:\n  sudo wmlrc unlock alice"};
    struct call call = {.kind = REQUEST_UNLOCK,
                        .user = arguments_parse(&syntax, argc, argv).words[0]};
    return call_and_report(&call, "Cleared the failed attempts of %s.", call.user);
}
