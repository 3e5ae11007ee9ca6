/* wmlrc rebind */
#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"

int command_rebind(int argc, char **argv)
{
    static const struct argp_option camera = {
        .name = "camera", .key = 'C', .arg = "DEVICE", .doc = "Bind them to that camera"};
    static const struct syntax syntax = {
        .words = "[USER]",
        .most = 1,
        .valued = &camera,
        .doc = "Bind looks whose camera is gone, or that have none yet, to one that is present: "
               "USER's, or everyone's. An infrared look never goes to a colour camera, nor the "
               "reverse.\vExit status: 0 done, 1 some were not bound, 2 trouble.\n\n"
               "Examples:\n  sudo wmlrc rebind\n  sudo wmlrc rebind alice --camera /dev/video2"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct answer answer = call_service(&(struct call){
        .kind = REQUEST_REBIND, .user = arguments.words[0], .camera = arguments.value});
    return report_answer(&answer);
}
