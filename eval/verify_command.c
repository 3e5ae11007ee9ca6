/* wmlrc eval verify: how often owners and strangers are accepted. */
#include <stdlib.h>

#include "common/base/text.h"
#include "core/names.h"
#include "eval/command.h"
#include "eval/output.h"
#include "eval/unenrolled.h"
#include "eval/verifier.h"

enum { ENROL = 256, PROBE, MATCHER, PAINT, SCORES, SVG };

struct request {
    const char *enrol, *probe, *scores, *svg;
    enum matcher matcher;
    enum cover painted;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct request *request = state->input;
    int index = 0;
    switch (key) {
    case ENROL:
    case PROBE: {
        const char **list = key == ENROL ? &request->enrol : &request->probe;
        if (*list)
            argp_error(state, "give one list to enrol and one to probe");
        *list = argument;
        return 0;
    }
    case MATCHER:
        index = text_index(argument, matcher_names, MATCHER_COUNT);
        if (index < 0)
            argp_error(state, "--matcher takes network or pixels");
        request->matcher = (enum matcher)index;
        return 0;
    case PAINT:
        index = text_index(argument, cover_names, COVER_COUNT);
        if (index < 0)
            argp_error(state, "--paint takes mask or sunglasses");
        request->painted = (enum cover)index;
        return 0;
    case SCORES:
        request->scores = argument;
        return 0;
    case SVG:
        request->svg = argument;
        return 0;
    case ARGP_KEY_END:
        if (!request->enrol || !request->probe)
            argp_error(state, "both --enrol and --probe are needed");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static struct request parse_request(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"enrol", ENROL, "LIST", 0, "The photos to make a look of for each person", 0},
        {"probe", PROBE, "LIST", 0, "The photos to try against every look", 0},
        {"matcher", MATCHER, "NAME", 0, "network (the default) or pixels", 0},
        {"paint", PAINT, "COVER", 0, "Paint a mask or sunglasses on each probe", 0},
        {"scores", SCORES, "FILE", 0, "Write a line for every probe and enrolled person", 0},
        {"svg", SVG, "FILE", 0, "Draw the scores' distributions and the thresholds", 0},
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Measure how often owners and strangers are accepted, a frame at a time, under the "
               "configured settings.\vA LIST has a line person<TAB>path for each photo, with paths "
               "relative to the list. A folder with a sub-folder for each person serves too. "
               "Masked photos to enrol become masked samples. The photo check, the nod and "
               "enrolment's demands are left out, and no service is needed.",
    };
    struct request request = {.matcher = MATCHER_NETWORK};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return request;
}

/* Strangers' rates are small, so they get more decimals. */
static void print_rate(struct proportion accepted, enum claimant claimant)
{
    int decimals = claimant == CLAIMANT_OWNER ? 1 : 4;
    struct bounds bounds = proportion_bounds(accepted);
    printf("  %-18s %zu of %zu", claimant == CLAIMANT_OWNER ? "owners accepted" : "false accepts",
           accepted.hits, accepted.trials);
    if (accepted.trials > 0)
        printf(": %.*f%% (%.*f to %.*f)", decimals, 100 * proportion_value(accepted), decimals,
               100 * bounds.low, decimals, 100 * bounds.high);
    putchar('\n');
}

static void print_report(const struct verifier_task *task, const struct verification *result)
{
    printf("%zu people, %zu probes; %s matcher, %s security; 95%% bounds in brackets\n",
           task->enrolled->people_count, task->probes->count, matcher_names[task->matcher],
           level_names[task->settings->policy.level]);
    if (result->looks_with_masked > 0)
        printf("looks with masked samples: %zu\n", result->looks_with_masked);
    if (result->unusable_samples > 0)
        printf("photos to enrol that show no usable face: %zu\n", result->unusable_samples);
    if (result->masked_unlike > 0)
        printf(
            "masked samples so unlike their bare ones that `add --mask` would refuse them: %zu\n",
            result->masked_unlike);
    if (result->people_without_look > 0)
        printf("people left without a look: %zu\n", result->people_without_look);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        const struct cover_outcomes *outcomes = &result->outcomes.under[cover];
        if (outcomes->frames == 0)
            continue;
        printf("%s: %zu probes, threshold %.3f", cover_names[cover], outcomes->frames,
               outcomes->threshold);
        if (outcomes->highest_threshold > outcomes->threshold)
            printf(", or %.3f with masked samples", outcomes->highest_threshold);
        puts(task->settings->policy.covers[cover].allow ? "" : ", not allowed by the settings");
        for (enum claimant claimant = 0; claimant < CLAIMANT_COUNT; claimant++)
            print_rate(outcomes->accepted[claimant], claimant);
    }
    for (enum sight sight = 0; sight < SIGHT_COUNT; sight++)
        if (sight != SIGHT_USABLE && result->sights[sight] > 0)
            printf("refused, %s: %zu\n", sight_names[sight], result->sights[sight]);
    puts("all probes:");
    for (enum claimant claimant = 0; claimant < CLAIMANT_COUNT; claimant++)
        print_rate(result->accepted[claimant], claimant);
}

/* Written to a temporary file, so that a run that fails leaves the last one's output alone. */
struct output {
    const char *path; /* NULL if it is not wanted */
    FILE *draft;
};

/* Before the work, so that a wrong path costs no time. */
static bool output_open(const struct request *request, struct output *output, struct error *error)
{
    const char *path = output->path;
    if (!path)
        return true;
    if (!output_spares(path, request->enrol, error) || !output_spares(path, request->probe, error))
        return false;
    FILE *file = fopen(path, "ae");
    if (file && fclose(file) == 0)
        output->draft = tmpfile();
    return output->draft || FAIL(error, "cannot write %s: %m", path);
}

static bool output_save(struct output output, struct error *error)
{
    if (!output.path)
        return true;
    bool whole = !ferror(output.draft) && fseek(output.draft, 0, SEEK_SET) == 0;
    FILE *file = whole ? fopen(output.path, "we") : NULL;
    char block[BUFSIZ];
    for (size_t size; file && whole && (size = fread(block, 1, sizeof block, output.draft)) > 0;)
        whole = fwrite(block, 1, size, file) == size;
    return (file && fclose(file) == 0 && whole) || FAIL(error, "cannot write %s: %m", output.path);
}

static void output_close(struct output output)
{
    if (output.draft)
        fclose(output.draft);
}

int command_eval_verify(const char *config_path, int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    struct settings settings;
    struct list enrolled = {0}, probes = {0};
    struct output scores = {.path = request.scores}, svg = {.path = request.svg};
    struct error error;
    bool ready = settings_load(config_path, &settings, &error) &&
                 list_load(request.enrol, &enrolled, &error) &&
                 list_load(request.probe, &probes, &error) &&
                 output_open(&request, &scores, &error) && output_open(&request, &svg, &error);
    if (ready)
        warn_of_unenrolled(&probes, request.probe, &enrolled, "strangers'");
    struct verifier_task task = {&settings, request.matcher, &enrolled,
                                 &probes,   request.painted, scores.draft};
    struct verification result;
    bool done = ready && verifier_run(&task, &result, &error);
    if (done)
        print_report(&task, &result);
    if (done && svg.draft)
        outcomes_draw(&result.outcomes, svg.draft);
    done = done && output_save(scores, &error) && output_save(svg, &error);
    output_close(scores);
    output_close(svg);
    list_free(&enrolled);
    list_free(&probes);
    return done ? EXIT_SUCCESS : complain("%s", error.text);
}
