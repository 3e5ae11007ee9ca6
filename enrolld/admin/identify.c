/* Identification: which enrolled user a photo or the camera shows. It admits nobody. */
#include <math.h>
#include <stdlib.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "core/attempt.h"
#include "core/names.h"
#include "enrolld/capture.h"
#include "enrolld/handlers.h"
#include "enrolld/store.h"

enum { PHOTO_SECONDS = 10 };

/* What one matcher saw. It is asked only once a look of its kind turns up. */
struct probes {
    bool taken;
    size_t count;
    struct probe all[ATTEMPT_RUN];
    struct extractors extractors;
};

struct search {
    struct job *job;
    struct sources sources; /* the first is used */
    struct probes probes[MATCHER_COUNT];
    enum sight last_sight;
    struct model model;
    float best_margin;
    char best_user[MODEL_USER_SIZE];
};

static enum outcome choose_source(struct search *search, struct error *error)
{
    const struct job *job = search->job;
    struct sources *sources = &search->sources;
    if (job->descriptors.count > 0) {
        sources->all[sources->count++] = (struct source){.kind = SOURCE_REQUEST};
        return OUTCOME_DONE;
    }
    /* A camera that someone was enrolled on is known to work; failing that, the best there is. */
    enum outcome outcome = sources_find(&job->settings, &search->model, sources, error);
    if (outcome != OUTCOME_DONE)
        outcome = sources_find(&job->settings, NULL, sources, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    return source_await_turn(job, clock_now() + job->settings.timeout, error);
}

static enum outcome take_probe(struct search *search, struct capture *capture, enum matcher matcher,
                               struct error *error)
{
    const struct report *report = &capture->report;
    struct probes *probes = &search->probes[matcher];
    enum outcome outcome = capture_order(capture, ORDER_SEE, matcher, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (report->status != CAMERA_OK)
        return capture->source.kind == SOURCE_REQUEST
                   ? STOP(error, OUTCOME_REFUSED, "%s", report->error.text)
                   : OUTCOME_DONE;
    search->last_sight = report->sighting.sight;
    if (search->last_sight == SIGHT_USABLE)
        probe_from_sighting(&probes->all[probes->count++], &report->sighting);
    return OUTCOME_DONE;
}

static enum outcome take_probes(struct search *search, enum matcher matcher, struct error *error)
{
    struct probes *probes = &search->probes[matcher];
    enum outcome outcome = search->sources.count > 0 ? OUTCOME_DONE : choose_source(search, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    struct capture *capture = allocate(1, sizeof *capture);
    capture->source = search->sources.all[0];
    capture->setup.deadline = clock_now() + search->job->settings.timeout +
                              (capture->source.kind == SOURCE_REQUEST ? PHOTO_SECONDS : 0);
    capture->setup.matchers[matcher] = true;
    outcome = capture_begin(capture, search->job, error);
    while (outcome == OUTCOME_DONE && probes->count < ATTEMPT_RUN)
        outcome = take_probe(search, capture, matcher, error);
    probes->extractors = capture->greeting.extractors;
    probes->taken = true;
    capture_end(capture);
    free(capture);
    return outcome == OUTCOME_ENDED ? OUTCOME_DONE : outcome;
}

/* Every probe of one matcher must match one look, so a look's margin is that of its worst. */
static void compare(struct search *search, struct gallery *gallery)
{
    for (size_t i = 0; i < gallery->count; i++) {
        const struct probes *probes = &search->probes[gallery->looks[i]->matcher];
        float margin = probes->count > 0 ? 1 : 0;
        for (size_t k = 0; k < probes->count; k++) {
            struct comparison comparison = gallery_compare(gallery, i, &probes->all[k]);
            margin = fminf(margin, comparison_margin(&comparison));
        }
        if (margin > search->best_margin) {
            search->best_margin = margin;
            text_copy(search->best_user, sizeof search->best_user, search->model.user);
        }
    }
}

static enum outcome consider(struct search *search, uid_t uid, struct error *error)
{
    struct model *model = &search->model;
    struct error damage;
    job_allow_seconds(0);
    if (!store_read_model(search->job->settings.models, uid, model, &damage))
        job_note(search->job, NOTE_NO_PHOTO, "%s", damage.text);
    struct gallery gallery = {.policy = search->job->settings.policy};
    enum outcome outcome = OUTCOME_DONE;
    for (uint32_t i = 0; outcome == OUTCOME_DONE && i < model->look_count; i++) {
        const struct look *look = &model->looks[i];
        const struct probes *probes = &search->probes[look->matcher];
        if (!probes->taken)
            outcome = take_probes(search, look->matcher, error);
        if (policy_uses(&gallery.policy, look->matcher) &&
            look_is_from(look, probes->extractors.of[look->matcher]))
            gallery_add(&gallery, look);
    }
    compare(search, &gallery);
    gallery_free(&gallery);
    return outcome;
}

static enum outcome conclude(const struct search *search, struct error *error)
{
    size_t taken = 0, faces = 0;
    for (int matcher = 0; matcher < MATCHER_COUNT; matcher++) {
        taken += search->probes[matcher].taken;
        faces += search->probes[matcher].count;
    }
    if (taken == 0)
        return STOP(error, OUTCOME_NOT_RECOGNISED, "nobody is enrolled");
    if (faces == 0)
        return STOP(error, OUTCOME_NO_FACE, "%s", sight_names[search->last_sight]);
    if (search->best_margin <= 0)
        return STOP(error, OUTCOME_NOT_RECOGNISED, "the face matches no enrolled user");
    return STOP(error, OUTCOME_DONE, "%s", search->best_user);
}

enum outcome handle_identify(struct job *job, struct error *error)
{
    struct search *search = allocate(1, sizeof *search);
    search->job = job;
    size_t count;
    struct store_entry *files = store_list(job->settings.models, &count);
    enum outcome outcome = OUTCOME_DONE;
    for (size_t i = 0; outcome == OUTCOME_DONE && i < count; i++)
        outcome = consider(search, files[i].uid, error);
    if (outcome == OUTCOME_DONE)
        outcome = conclude(search, error);
    free(files);
    free(search);
    return outcome;
}
