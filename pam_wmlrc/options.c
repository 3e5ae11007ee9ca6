#include "pam_wmlrc/options.h"

#include <string.h>

#include "common/settings/services.h"
#include "common/wire/wire.h"

/* The path in "NAME=/PATH", or NULL. A relative one would start wherever the caller chose. */
static const char *path_after(const char *argument, const char *name)
{
    size_t length = strlen(name);
    return strncmp(argument, name, length) == 0 && argument[length] == '/' ? argument + length
                                                                           : NULL;
}

bool options_parse(int count, const char **arguments, struct options *options, struct error *error)
{
    *options = (struct options){.socket = WIRE_SOCKET, .prompt = true};
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (path_after(argument, "socket="))
            options->socket = path_after(argument, "socket=");
        else if (path_after(argument, "listed="))
            options->listed = path_after(argument, "listed=");
        else if (strcmp(argument, "listed") == 0)
            options->listed = SERVICES_PATH;
        else if (strcmp(argument, "prompt=always") == 0)
            options->prompt = true;
        else if (strcmp(argument, "prompt=never") == 0)
            options->prompt = false;
        else if (strcmp(argument, "debug") == 0)
            options->debug = true;
        else
            return FAIL(error,
                        "unknown argument '%s'; there are socket=/PATH, prompt=always, "
                        "prompt=never, listed, listed=/PATH and debug",
                        argument);
    }
    return true;
}
