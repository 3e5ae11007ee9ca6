/* Identification: which enrolled user a photo or the camera shows. It admits nobody. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "core/rule.h"
#include "enrolld/handlers.h"
#include "enrolld/store.h"
#include "enrolld/watch.h"

enum { PHOTO_SECONDS = 10 };

/* What one matcher saw. It looks only once a look of its kind turns up. */
struct view {
    bool taken;
    uint8_t extractor[EXTRACTOR_SIZE];
    size_t count;
    struct probe probes[RULE_RUN];
};

struct search {
    struct job *job;
    struct source source;
    struct view views[MATCHER_COUNT];
    enum sight last_sight;
    struct model model;
    float best_margin;
    char best_user[WIRE_NAME_SIZE];
};

static bool choose_source(struct search *search)
{
    struct job *job = search->job;
    search->source.kind = SOURCE_REQUEST;
    if (job->photos.count > 0)
        return true;
    /* A camera that someone was enrolled on is known to work; failing that, the best there is. */
    if (!source_for_model(job, &search->model, &search->source) &&
        !source_for_model(job, NULL, &search->source))
        return false;
    job->answer = (struct answer){0};
    return source_await_turn(job, clock_now() + job->settings.timeout);
}

static bool take_view(struct search *search, enum matcher matcher)
{
    struct job *job = search->job;
    struct view *view = &search->views[matcher];
    bool first = !search->views[MATCHER_NETWORK].taken && !search->views[MATCHER_PIXELS].taken;
    if (first && !choose_source(search))
        return false;
    view->taken = true;

    bool filming = search->source.kind != SOURCE_REQUEST;
    struct watch *watch = allocate(1, sizeof *watch);
    watch->source = search->source;
    watch->setup.deadline = clock_now() + job->settings.timeout + (filming ? 0 : PHOTO_SECONDS);
    watch->setup.matchers[matcher] = true;
    bool going = watch_begin(watch, job);
    while (going && view->count < RULE_RUN && watch_order(watch, ORDER_SEE, matcher)) {
        const struct report *report = &watch->report;
        if (report->status != CAMERA_OK) {
            going = filming || STOP(job, OUTCOME_REFUSED, "%s", report->error.text);
            continue;
        }
        search->last_sight = report->sighting.sight;
        if (search->last_sight == SIGHT_USABLE)
            probe_from_sighting(&view->probes[view->count++], &report->sighting);
    }
    memcpy(view->extractor, watch->greeting.extractors[matcher], EXTRACTOR_SIZE);
    going = going && !watch->failed;
    watch_end(watch);
    free(watch);
    return going;
}

/* How far the worst frame gets from its threshold towards a perfect score. Positive is a match. */
static float margin_of(const struct search *search, const struct look *look)
{
    const struct view *view = &search->views[look->matcher];
    if (view->count == 0 || memcmp(view->extractor, look->extractor, EXTRACTOR_SIZE) != 0)
        return 0;
    struct scorer *scorer = scorer_new(look);
    float margin = 1;
    for (const struct probe *probe = view->probes; probe < view->probes + view->count; probe++) {
        float threshold = settings_threshold(&search->job->settings, look->matcher, probe->cover);
        margin = fminf(margin, (scorer_score(scorer, probe).value - threshold) / (1 - threshold));
    }
    scorer_free(scorer);
    return margin;
}

static bool consider(struct search *search, uid_t uid)
{
    struct model *model = &search->model;
    struct error error;
    job_allow_seconds(0);
    if (!store_read_model(search->job->settings.models, uid, model, &error))
        return job_note(search->job, NOTE_NO_PHOTO, "%s", error.text);
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++) {
        if (!search->views[look->matcher].taken && !take_view(search, look->matcher))
            return false;
        float margin = margin_of(search, look);
        if (margin > search->best_margin) {
            search->best_margin = margin;
            text_copy(search->best_user, sizeof search->best_user, model->user);
        }
    }
    return true;
}

static bool conclude(struct search *search)
{
    struct job *job = search->job;
    size_t taken = 0, faces = 0;
    for (int matcher = 0; matcher < MATCHER_COUNT; matcher++) {
        taken += search->views[matcher].taken;
        faces += search->views[matcher].count;
    }
    if (taken == 0)
        return STOP(job, OUTCOME_NOT_RECOGNISED, "nobody is enrolled");
    if (faces == 0)
        return STOP(job, OUTCOME_NO_FACE, "%s", sight_names[search->last_sight]);
    if (search->best_margin <= 0)
        return STOP(job, OUTCOME_NOT_RECOGNISED, "the face matches no enrolled user");
    job->answer.outcome = OUTCOME_DONE;
    error_set(&job->answer.reason, "%s", search->best_user);
    return true;
}

void handle_identify(struct job *job)
{
    struct search *search = allocate(1, sizeof *search);
    search->job = job;
    size_t count, done = 0;
    uid_t *uids = store_list(job->settings.models, &count);
    while (done < count && consider(search, uids[done]))
        done++;
    if (done == count)
        conclude(search);
    free(uids);
    free(search);
}
