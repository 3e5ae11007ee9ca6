/* wmlrc eval: hands over to wmlrc-eval, so that this program needs no image decoder and no BLAS. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "common/base/file.h"
#include "common/base/memory.h"

enum { LEADING_WORDS = 2 }; /* before the command's name: the program, and the settings file */

int command_eval(int argc, char **argv)
{
    char **words = allocate((size_t)argc + LEADING_WORDS + 1, sizeof *words);
    words[0] = formatted("%s/wmlrc-eval", file_program_folder());
    words[1] = (char *)(config_path ? config_path : "");
    memcpy(words + LEADING_WORDS, argv, (size_t)argc * sizeof *words);
    execv(words[0], words);
    int status = complain("cannot start %s: %m", words[0]);
    free(words[0]);
    free(words);
    return status;
}
