/* The command line of `enable` and `disable`: some services, and one switch. */
#pragma once

#include <argp.h>

#include "cli/stack/catalogue.h"

enum { CHOICE_MAX = 64 };

struct choice {
    int key; /* of the switch */
    bool switched;
    size_t count;
    struct service services[CHOICE_MAX]; /* each once, with its twin after it */
};

/* Exits on --help, and on a mistake. `doc` is argp's. */
void choice_parse(const struct argp_option *option, const char *doc, int argc, char **argv,
                  struct choice *choice);
