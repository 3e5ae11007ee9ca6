/* The command line of a command that takes a few words and at most one switch. */
#pragma once

#include <argp.h>
#include <stdbool.h>

struct syntax {
    const char *words; /* "USER [LABEL]" */
    unsigned least, most;
    const char *doc;                  /* argp's: the summary, then \v and the examples */
    const struct argp_option *option; /* or NULL */
};

struct arguments {
    const char *words[2]; /* NULL where absent */
    bool switched;
};

extern const struct argp_option json_option;

/* Exits on --help, and on a mistake. */
struct arguments arguments_parse(const struct syntax *syntax, int argc, char **argv);
