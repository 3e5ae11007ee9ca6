/* wmlrc-eval SETTINGS COMMAND [ARGUMENT...]: the program behind `wmlrc eval`, which starts it.
 * SETTINGS is empty for the default file. */
#include <stdio.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "eval/command.h"
#include "vision/image/codec.h"

#pragma GCC visibility push(default) /* argp looks this up in the program */
const char *argp_program_version = "wmlrc " WMLRC_VERSION;
#pragma GCC visibility pop

static const struct {
    const char *name;
    int (*run)(const char *config_path, int argc, char **argv);
} commands[] = {
    {"wmlrc eval verify", command_eval_verify},
    {"wmlrc eval identify", command_eval_identify},
};

int main(int argc, char **argv)
{
    argp_err_exit_status = EXIT_TROUBLE;
    image_formats_load(file_program_folder());
    for (size_t i = 0; argc > 2 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[2], commands[i].name) != 0)
            continue;
        int status = commands[i].run(*argv[1] ? argv[1] : NULL, argc - 2, argv + 2);
        return fflush(stdout) == 0 ? status : complain("cannot write the output: %m");
    }
    return complain("wmlrc-eval is started by `wmlrc eval`, not by hand");
}
