/* The command line of a command that takes words, and at most one switch and one option with a
 * value. */
#pragma once

#include <argp.h>
#include <limits.h>
#include <stdbool.h>

#define ARGUMENTS_ANY UINT_MAX

struct syntax {
    const char *words; /* "USER [LABEL]" */
    unsigned least, most;
    const char *doc;                           /* argp's: the summary, then \v and the examples */
    const struct argp_option *option, *valued; /* either may be NULL */
};

struct arguments {
    char **words; /* ended by NULL; the first two can always be read */
    bool switched;
    const char *value; /* or NULL */
};

extern const struct argp_option json_option;

/* Exits on --help, and on a mistake. */
struct arguments arguments_parse(const struct syntax *syntax, int argc, char **argv);
