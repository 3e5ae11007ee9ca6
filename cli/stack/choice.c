#include "cli/stack/choice.h"

#include <string.h>

#include "cli/command.h"
#include "common/base/text.h"

static void add(struct choice *choice, const char *word, struct argp_state *state)
{
    struct service service;
    struct error error;
    if (!catalogue_find(word, &service, &error))
        argp_failure(state, EXIT_TROUBLE, 0, "%s", printable(error.text).text);
    for (size_t i = 0; i < choice->count; i++)
        if (strcmp(choice->services[i].name, service.name) == 0)
            return;
    if (choice->count + 2 > CHOICE_MAX)
        argp_failure(state, EXIT_TROUBLE, 0, "too many services at once");
    choice->services[choice->count++] = service;
    if (service.twin) {
        struct service *twin = &choice->services[choice->count++];
        *twin = (struct service){.known = true, .is_twin = true};
        text_copy(twin->name, sizeof twin->name, service.twin);
    }
}

static error_t parse(int key, char *argument, struct argp_state *state)
{
    struct choice *choice = state->input;
    if (key == ARGP_KEY_ARG)
        add(choice, argument, state);
    else if (key == choice->key)
        choice->switched = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

void choice_parse(const struct argp_option *option, const char *doc, int argc, char **argv,
                  struct choice *choice)
{
    struct argp_option options[] = {*option, {0}};
    struct argp parser = {
        .options = options, .parser = parse, .args_doc = "SERVICE...", .doc = doc};
    *choice = (struct choice){.key = option->key};
    argp_parse(&parser, argc, argv, 0, NULL, choice);
}
