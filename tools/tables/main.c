/* learn-tables: learns what is in tables/ from the face sets. `make tables` runs it. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "tools/tables/folders.h"

enum { FIRST_STEP_ARGUMENT = 6 };

static const struct step {
    const char *name;
    void (*run)(const struct folders *folders);
} steps[] = {
    {"network", learn_network},
    {"pixels", learn_pixels},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    if (argc < FIRST_STEP_ARGUMENT)
        errx(EXIT_FAILURE, "usage: learn-tables FACES AR NETWORKS CACHE TABLES [STEP...]");
    const struct folders folders = {argv[1], argv[2], argv[3], argv[4], argv[5]};
    const char *const *chosen = (const char *const *)argv + FIRST_STEP_ARGUMENT;
    size_t count = (size_t)(argc - FIRST_STEP_ARGUMENT), done = 0;
    setlinebuf(stdout);
    for (const struct step *step = steps; step->name; step++) {
        if (count > 0 && text_index(step->name, chosen, count) < 0)
            continue;
        step->run(&folders);
        done++;
    }
    if (done < count)
        errx(EXIT_FAILURE, "unknown step; tools/tables/main.c lists them");
    return EXIT_SUCCESS;
}
