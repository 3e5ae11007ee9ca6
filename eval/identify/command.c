/* wmlrc eval identify: the papers' recognition rates. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/memory.h"
#include "common/settings/settings.h"
#include "eval/command.h"
#include "eval/identify/report.h"
#include "eval/output.h"
#include "eval/unenrolled.h"
#include "vision/image/codec.h"

struct experiment {
    struct identify_request request;
    struct settings settings; /* read only for the network's sake */
    struct face_set enrolled, probes[PROBE_LISTS_MAX];
    struct rates rates;
    struct image picture;
    int *named[PROBE_LISTS_MAX]; /* by the last method, at the last percentage */
};

static void warn_of_gaps(const struct experiment *experiment, const struct face_set *set,
                         const char *path)
{
    warn_of_unenrolled(&set->list, path, &experiment->enrolled.list, "wrong");
    if (set->faceless > 0)
        complain("%s: the cascades find no face in %zu of %zu photos, which the papers' methods "
                 "%s; if they are cropped faces, add --cropped",
                 path, set->faceless, set->list.count,
                 set == &experiment->enrolled ? "leave out" : "count as wrong");
}

static bool load(struct experiment *experiment, struct error *error)
{
    const struct identify_request *request = &experiment->request;
    struct locator *locator = request->cropped ? NULL : locator_open(error);
    bool loaded = request->cropped || locator;
    for (size_t i = 0; loaded && i <= request->probe_count; i++) {
        const char *path = i ? request->probes[i - 1] : request->enrol;
        struct face_set *set = i ? &experiment->probes[i - 1] : &experiment->enrolled;
        loaded = output_spares(request->scores, path, error) &&
                 output_spares(request->picture, path, error) &&
                 face_set_load(path, locator, &request->options, set, error);
        if (loaded)
            warn_of_gaps(experiment, set, path);
    }
    locator_close(locator);
    return loaded;
}

static struct occluded_set probes_of(const struct experiment *experiment, size_t column)
{
    const struct identify_request *request = &experiment->request;
    return (struct occluded_set){
        &experiment->probes[column / request->percent_count], request->occlusion,
        request->percents[column % request->percent_count], (uint64_t)request->seed};
}

static bool measure(struct experiment *experiment, struct identifier *identifier, size_t index,
                    struct rate *rate, struct error *error)
{
    struct occluded_set probes = probes_of(experiment, index);
    const struct list *list = &probes.set->list;
    int **named = &experiment->named[probes.set - experiment->probes];
    *named = reallocate(*named, list->count, sizeof **named);
    clock_t start = clock();
    if (!identifier_run(identifier, &probes, *named, error))
        return false;
    *rate =
        (struct rate){.probes = list->count, .seconds = (double)(clock() - start) / CLOCKS_PER_SEC};
    for (size_t i = 0; i < list->count; i++) {
        rate->faceless += (*named)[i] == NOBODY;
        rate->correct += (*named)[i] ==
                         (int)list_find_person(&experiment->enrolled.list, list->photos[i].person);
    }
    return true;
}

/* At the last percentage, which is usually the one that shows most. */
static bool draw(struct experiment *experiment, struct identifier *identifier, struct error *error)
{
    const struct identify_request *request = &experiment->request;
    struct occluded_set probes = probes_of(experiment, request->percent_count - 1);
    size_t probe = (size_t)request->picture_probe - 1;
    if (probe >= probes.set->list.count || !probes.set->faces[probe].pixels)
        return FAIL(error, "%s has no face as probe %d; choose another with --picture-probe",
                    request->probes[0], request->picture_probe);
    struct image face = occluded_face(&probes, probe);
    struct explanation explanation = identifier_explain(identifier, &face);
    report_draw(&experiment->picture, &face, &explanation);
    image_free(&explanation.evidence);
    image_free(&explanation.reconstruction);
    image_free(&face);
    return true;
}

static bool try_method(struct experiment *experiment, int kind, struct error *error)
{
    const struct identify_request *request = &experiment->request;
    struct identifier *identifier = identifier_new(kind, &experiment->enrolled, &request->options,
                                                   experiment->settings.networks, error);
    bool tried = identifier && (!request->picture || !identifier_can_explain(kind) ||
                                draw(experiment, identifier, error));
    for (size_t i = 0; tried && i < request->probe_count * request->percent_count; i++)
        tried = measure(experiment, identifier, i, &experiment->rates.of[kind][i], error);
    identifier_free(identifier);
    return tried;
}

static bool write_scores(const struct experiment *experiment, struct error *error)
{
    const struct identify_request *request = &experiment->request;
    FILE *file = fopen(request->scores, "we");
    if (!file)
        return FAIL(error, "cannot write %s: %m", request->scores);
    fputs("probe\tperson\tpredicted\n", file);
    for (size_t i = 0; i < request->probe_count; i++) {
        const struct list *list = &experiment->probes[i].list;
        for (size_t j = 0; j < list->count; j++) {
            int person = experiment->named[i][j];
            fprintf(file, "%s\t%s\t%s\n", list->photos[j].name, list->photos[j].person,
                    person == NOBODY ? "" : experiment->enrolled.list.people[person]);
        }
    }
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || FAIL(error, "cannot write %s: %m", request->scores);
}

int command_eval_identify(const char *config_path, int argc, char **argv)
{
    struct identify_request request = identify_request_parse(argc, argv);
    struct experiment *experiment = allocate(1, sizeof *experiment);
    experiment->request = request;
    struct error error;
    bool done = (!request.methods[IDENTIFIER_NETWORK] ||
                 settings_load(config_path, &experiment->settings, &error)) &&
                load(experiment, &error);
    /* The network comes first, since it alone can turn out to be missing. */
    for (int i = 0; done && i < IDENTIFIER_COUNT; i++) {
        int kind = (IDENTIFIER_NETWORK + i) % IDENTIFIER_COUNT;
        done = !request.methods[kind] || try_method(experiment, kind, &error);
    }
    if (done)
        (request.json ? report_json : report_table)(&request, &experiment->rates);
    done = done && (!request.scores || write_scores(experiment, &error)) &&
           (!request.picture || image_save_png(request.picture, &experiment->picture, &error));

    for (size_t i = 0; i < request.probe_count; i++) {
        face_set_free(&experiment->probes[i]);
        free(experiment->named[i]);
    }
    face_set_free(&experiment->enrolled);
    image_free(&experiment->picture);
    free(experiment);
    return done ? EXIT_SUCCESS : complain("%s", error.text);
}
