#include "cli/arguments.h"

#include "common/base/text.h"

const struct argp_option json_option = {.name = "json", .key = 'j', .doc = "Print JSON"};

struct parsing {
    const struct syntax *syntax;
    struct arguments arguments;
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    struct parsing *parsing = state->input;
    const struct syntax *syntax = parsing->syntax;
    if (key == ARGP_KEY_ARG && state->arg_num >= syntax->most)
        argp_error(state, "'%s' is one argument too many", printable(argument).text);
    else if (key == ARGP_KEY_ARG)
        parsing->arguments.words[state->arg_num] = argument;
    else if (key == ARGP_KEY_END && state->arg_num < syntax->least)
        argp_error(state, "it needs %s", syntax->words);
    else if (syntax->option && key == syntax->option->key)
        parsing->arguments.switched = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

struct arguments arguments_parse(const struct syntax *syntax, int argc, char **argv)
{
    struct argp_option options[2] = {0};
    if (syntax->option)
        options[0] = *syntax->option;
    struct argp parser = {
        .options = options, .parser = parse, .args_doc = syntax->words, .doc = syntax->doc};
    struct parsing parsing = {.syntax = syntax};
    argp_parse(&parser, argc, argv, 0, NULL, &parsing);
    return parsing.arguments;
}
