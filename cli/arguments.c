#include "cli/arguments.h"

#include "common/base/text.h"

const struct argp_option json_option = {.name = "json", .key = 'j', .doc = "Print JSON"};

struct parsing {
    const struct syntax *syntax;
    struct arguments arguments;
    unsigned count;
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    struct parsing *parsing = state->input;
    const struct syntax *syntax = parsing->syntax;
    if (key == ARGP_KEY_ARGS) {
        if ((unsigned)(state->argc - state->next) > syntax->most)
            argp_error(state, "'%s' is one argument too many",
                       printable(state->argv[(unsigned)state->next + syntax->most]).text);
        parsing->arguments.words = state->argv + state->next;
        parsing->count = (unsigned)(state->argc - state->next);
    } else if (key == ARGP_KEY_END && parsing->count < syntax->least)
        argp_error(state, "it needs %s", syntax->words);
    else if (syntax->valued && key == syntax->valued->key)
        parsing->arguments.value = argument;
    else if (syntax->option && key == syntax->option->key)
        parsing->arguments.switched = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

struct arguments arguments_parse(const struct syntax *syntax, int argc, char **argv)
{
    static char *no_words[2];
    struct argp_option options[3] = {0}, *next = options;
    if (syntax->option)
        *next++ = *syntax->option;
    if (syntax->valued)
        *next = *syntax->valued;
    struct argp parser = {
        .options = options, .parser = parse, .args_doc = syntax->words, .doc = syntax->doc};
    struct parsing parsing = {.syntax = syntax, .arguments.words = no_words};
    argp_parse(&parser, argc, argv, 0, NULL, &parsing);
    return parsing.arguments;
}
