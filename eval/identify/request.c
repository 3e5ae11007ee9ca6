#include "eval/identify/request.h"

#include <argp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum {
    KEY_METHOD = UCHAR_MAX + 1,
    KEY_ENROL,
    KEY_PROBE,
    KEY_CROPPED,
    KEY_SIZE,
    KEY_CHANNELS,
    KEY_MODULES,
    KEY_BINS,
    KEY_DISTANCE,
    KEY_STRIPS,
    KEY_OCCLUDE,
    KEY_PERCENT,
    KEY_SEED,
    KEY_JSON,
    KEY_SCORES,
    KEY_PICTURE,
    KEY_PICTURE_PROBE,
};

static const int default_percents[] = {10, 20, 30, 40, 50};

static const struct argp_option options[] = {
    {.doc = "Faces:", .group = 1},
    {"enrol", KEY_ENROL, "LIST", .doc = "The faces to learn"},
    {"probe", KEY_PROBE, "LIST", .doc = "The faces to identify; repeat it for more columns"},
    {"cropped", KEY_CROPPED, .doc = "The images are faces already: only resize them"},
    {.doc = "Methods:", .group = 2},
    {"method", KEY_METHOD, "M,...",
     .doc = "pca, lda, lpp, npe, lrc, mlrc, mlrc-4, src, wmlrc-rp, wmlrc-th (the default), ikfda, "
            "all of those, or network"},
    {"size", KEY_SIZE, "PIXELS", .doc = "The side of a face (40)"},
    {"channels", KEY_CHANNELS, "N", .doc = "1 for grey (the default), 3 for colour"},
    {"modules", KEY_MODULES, "N", .doc = "A square number (16)"},
    {"bins", KEY_BINS, "N", .doc = "In a histogram of wmlrc-th (64)"},
    {"distance", KEY_DISTANCE, "D", .doc = "For ikfda: cosine (the default), plain or gradient"},
    {"strips", KEY_STRIPS, "RULE", .doc = "For ikfda: summed (the default) or least"},
    {.doc = "Occlusion of the probes:", .group = 3},
    {"occlude", KEY_OCCLUDE, "KIND",
     .doc = "A block that is black, white, colour or texture; or scattered pixels or salt-pepper"},
    {"percent", KEY_PERCENT, "P,...",
     .doc = "How much of the face, a column each (10,20,30,40,50)"},
    {"seed", KEY_SEED, "N", .doc = "Of the occlusions' random numbers (0)"},
    {.doc = "Output:", .group = 4},
    {"json", KEY_JSON, .doc = "Print JSON in place of the table"},
    {"scores", KEY_SCORES, "FILE", .doc = "Write a line for each probe: probe, person, predicted"},
    {"picture", KEY_PICTURE, "PNG",
     .doc = "Draw a probe, its module weights (for src, its error) and its reconstruction"},
    {"picture-probe", KEY_PICTURE_PROBE, "N", .doc = "Which probe of the first list to draw (1)"},
    {0},
};

static int number(struct argp_state *state, const char *option, const char *text, int least,
                  int most)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        argp_error(state, "--%s needs a whole number from %d to %d, not '%s'", option, least, most,
                   printable(text).text);
    return (int)value;
}

static int choice(struct argp_state *state, const char *option, const char *word,
                  const char *const *words, size_t count)
{
    int index = text_index(word, words, count);
    if (index < 0)
        argp_error(state, "'%s' is not a choice for --%s", printable(word).text, option);
    return index;
}

static void take_methods(struct argp_state *state, char *words, bool *methods)
{
    for (const char *word; (word = strsep(&words, ","));) {
        if (strcmp(word, "all") == 0)
            memset(methods, true, METHOD_COUNT * sizeof *methods);
        else if (strcmp(word, identifier_name(IDENTIFIER_NETWORK)) == 0)
            methods[IDENTIFIER_NETWORK] = true;
        else
            methods[choice(state, "method", word, method_names, METHOD_COUNT)] = true;
    }
}

static void take_percents(struct argp_state *state, char *words, struct identify_request *request)
{
    for (const char *word; (word = strsep(&words, ","));) {
        if (request->percent_count == PERCENTS_MAX)
            argp_error(state, "--percent takes at most %d values", PERCENTS_MAX);
        else
            request->percents[request->percent_count++] = number(state, "percent", word, 0, 100);
    }
}

static void complete(struct argp_state *state, struct identify_request *request)
{
    struct error error;
    if (!request->enrol || request->probe_count == 0)
        argp_error(state, "--enrol and --probe are both needed");
    if (!classic_options_check(&request->options, &error))
        argp_error(state, "%s", error.text);
    if (request->percent_count > 0 && !request->occluded)
        argp_error(state, "--percent needs --occlude");
    if (!request->occluded) {
        request->percent_count = 1;
    } else if (request->percent_count == 0) {
        memcpy(request->percents, default_percents, sizeof default_percents);
        request->percent_count = COUNT_OF(default_percents);
    }
    if (!memchr(request->methods, true, sizeof request->methods))
        request->methods[METHOD_WMLRC_TH] = true;
    size_t methods = 0, explaining = 0;
    for (int kind = 0; kind < IDENTIFIER_COUNT; kind++) {
        methods += request->methods[kind];
        explaining += request->methods[kind] && identifier_can_explain(kind);
    }
    if (request->scores && methods * request->percent_count > 1)
        argp_error(state, "--scores needs a single --method, and a single --percent if any");
    if (request->picture && explaining == 0)
        argp_error(state, "--picture needs src or a regression, such as --method wmlrc-th");
}

static error_t parse_method_option(int key, char *argument, struct argp_state *state)
{
    struct classic_options *chosen = &((struct identify_request *)state->input)->options;
    if (key == KEY_SIZE)
        chosen->side = number(state, "size", argument, CLASSIC_SIDE_MIN, CLASSIC_SIDE_MAX);
    else if (key == KEY_CHANNELS)
        chosen->channels = number(state, "channels", argument, 1, 3);
    else if (key == KEY_MODULES)
        chosen->modules = number(state, "modules", argument, 1, CLASSIC_MODULES_MAX);
    else if (key == KEY_BINS)
        chosen->bins = number(state, "bins", argument, 2, CLASSIC_BINS_MAX);
    else if (key == KEY_DISTANCE)
        chosen->distance =
            (enum distance)choice(state, "distance", argument, distance_names, DISTANCE_COUNT);
    else if (key == KEY_STRIPS)
        chosen->strips = (enum strips)choice(state, "strips", argument, strips_names, STRIPS_COUNT);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct identify_request *request = state->input;
    switch (key) {
    case KEY_METHOD:
        take_methods(state, argument, request->methods);
        break;
    case KEY_ENROL:
        if (request->enrol)
            argp_error(state, "--enrol can be given only once");
        request->enrol = argument;
        break;
    case KEY_PROBE:
        if (request->probe_count == PROBE_LISTS_MAX)
            argp_error(state, "--probe can be given at most %d times", PROBE_LISTS_MAX);
        else
            request->probes[request->probe_count++] = argument;
        break;
    case KEY_CROPPED:
        request->cropped = true;
        break;
    case KEY_OCCLUDE:
        request->occlusion =
            (enum occlusion)choice(state, "occlude", argument, occlusion_names, OCCLUSION_COUNT);
        request->occluded = true;
        break;
    case KEY_PERCENT:
        take_percents(state, argument, request);
        break;
    case KEY_SEED:
        request->seed = number(state, "seed", argument, 0, INT_MAX);
        break;
    case KEY_JSON:
        request->json = true;
        break;
    case KEY_SCORES:
        request->scores = argument;
        break;
    case KEY_PICTURE:
        request->picture = argument;
        break;
    case KEY_PICTURE_PROBE:
        request->picture_probe = number(state, "picture-probe", argument, 1, LIST_PHOTOS_MAX);
        break;
    case ARGP_KEY_END:
        complete(state, request);
        break;
    default:
        return parse_method_option(key, argument, state);
    }
    return 0;
}

struct identify_request identify_request_parse(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Measure how often the papers' methods name the right person.\v"
               "A LIST has a line person<TAB>path for each image, or is a folder with a sub-folder "
               "for each person.\n\n"
               "Examples:\n"
               "  wmlrc eval identify --method all --enrol train --probe test\n"
               "  wmlrc eval identify --enrol train --probe test --cropped --occlude black",
    };
    struct identify_request request = {.options = classic_defaults, .picture_probe = 1};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return request;
}
