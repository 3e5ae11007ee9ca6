/* Enrolment: adding a gathered look to a user's model. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "enrolld/gather.h"
#include "enrolld/handlers.h"
#include "enrolld/store.h"

struct enrolment {
    struct job *job;
    struct look look;
    struct model model;
};

/* Loads the model and gives the look its label. Returns where in the model it goes, or NULL. */
static struct look *find_place(struct enrolment *enrolment)
{
    struct job *job = enrolment->job;
    struct model *model = &enrolment->model;
    char *label = enrolment->look.label;
    if (!store_load_model(job->settings.models, &job->account, model, &job->answer.reason))
        return NULL;
    text_copy(label, LOOK_LABEL_SIZE, job->request.label);
    struct look *old = *label ? model_find(model, label) : NULL;
    if (old)
        return old;
    for (int number = 1; !*label || model_find(model, label); number++)
        snprintf(label, LOOK_LABEL_SIZE, "look-%d", number);
    if (model->look_count < LOOKS_MAX)
        return &model->looks[model->look_count];
    (void)STOP(job, OUTCOME_REFUSED,
               "%s has %d looks, which is the most; remove one, or replace it with --label",
               job->account.name, LOOKS_MAX);
    return NULL;
}

/* Whether most of the other look's first samples would log in on the new one. */
static bool resembles(const struct job *job, struct scorer *scorer, const struct look *other)
{
    float threshold = settings_threshold(&job->settings, other->matcher, COVER_BARE);
    struct sighting sighting = {.matcher = other->matcher, .sight = SIGHT_USABLE};
    uint32_t tried = 0, matched = 0;
    for (; tried < other->sample_count && tried < LOOK_SAMPLES_MIN; tried++) {
        struct probe probe;
        memcpy(sighting.values, other->samples[tried], sizeof sighting.values);
        probe_from_sighting(&probe, &sighting);
        matched += scorer_score(scorer, &probe).value > threshold;
    }
    return 2 * matched > tried;
}

static bool warn_about(struct enrolment *enrolment, struct scorer *scorer)
{
    struct job *job = enrolment->job;
    const struct model *model = &enrolment->model;
    const struct look *look = &enrolment->look;
    unsigned compared = 0, alike = 0;
    for (const struct look *other = model->looks; other < model->looks + model->look_count; other++)
        if (other->matcher == look->matcher &&
            memcmp(other->extractor, look->extractor, EXTRACTOR_SIZE) == 0) {
            compared++;
            alike += resembles(job, scorer, other);
        }
    if (model->uid != job->account.uid && alike > 0)
        return job_note(job, NOTE_NO_PHOTO,
                        "warning: this look also matches %s; each could log in as the other",
                        model->user);
    if (model->uid == job->account.uid && compared > 0 && alike == 0)
        return job_note(job, NOTE_NO_PHOTO,
                        "warning: this look does not match %s's other looks; "
                        "remove it if it is someone else",
                        model->user);
    return true;
}

static bool compare_with_enrolled(struct enrolment *enrolment)
{
    const char *models = enrolment->job->settings.models;
    struct scorer *scorer = scorer_new(&enrolment->look);
    size_t count;
    uid_t *uids = store_list(models, &count);
    bool told = true;
    for (size_t i = 0; told && i < count; i++) {
        job_allow_seconds(0);
        if (store_read_model(models, uids[i], &enrolment->model, &(struct error){0}))
            told = warn_about(enrolment, scorer);
    }
    free(uids);
    scorer_free(scorer);
    return told;
}

static void save(struct enrolment *enrolment)
{
    struct job *job = enrolment->job;
    struct model *model = &enrolment->model;
    const struct look *look = &enrolment->look;
    /* The model may have changed while we gathered. */
    struct look *place =
        store_lock(job->settings.models, &job->answer.reason) ? find_place(enrolment) : NULL;
    if (!place)
        return;
    bool added = place == &model->looks[model->look_count];
    model->look_count += added;
    *place = *look;
    if (!store_save_model(job->settings.models, model, &job->answer.reason))
        return;
    job->answer.outcome = OUTCOME_DONE;
    error_set(&job->answer.reason, "%s the look '%s' for %s: %u samples, camera %s",
              added ? "Added" : "Replaced", look->label, model->user, look->sample_count,
              look->camera);
}

void handle_enrol(struct job *job)
{
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    enrolment->job = job;
    bool plain = text_is_plain(job->request.label) ||
                 STOP(job, OUTCOME_REFUSED, "a label must be UTF-8 with no control characters");
    if (plain && find_place(enrolment) && gather_look(job, &enrolment->look) &&
        compare_with_enrolled(enrolment))
        save(enrolment);
    free(enrolment);
}
