#include "eval/verifier.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "core/enrol.h"
#include "core/gallery.h"
#include "core/names.h"
#include "eval/paint.h"
#include "eval/progress.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"

_Static_assert((int)ROTATE_AUTO == (int)FACE_TURNS_AUTO, "the setting is passed on as it is");

struct person {
    size_t photo_count;
    const struct listed_photo *photos[CANDIDATES_MAX]; /* the first ones, as `add` would take */
    struct look *look;
    struct gallery gallery; /* of that look; empty without a sample */
};

struct verifier {
    const struct verifier_task *task;
    struct verification *result;
    struct face_finder *finder, *painter;
    struct person *people; /* one for each enrolled person */
    struct random random;
    size_t photos_seen, photos_to_see;
};

static bool see(struct verifier *verifier, const struct listed_photo *photo, bool enrolling,
                struct sighting *sighting, struct error *error)
{
    struct image frame;
    struct affine pose;
    if (!image_load(photo->path, IMAGE_FRAME_SIDE, &frame, error))
        return false;
    if (!enrolling && verifier->painter && face_pose(verifier->painter, &frame, &pose))
        paint_cover(&frame, pose, verifier->task->painted, &verifier->random);
    struct face_options options = {.turns = verifier->task->settings->camera.turns,
                                   .enrolling = enrolling};
    face_see(verifier->finder, &frame, options, sighting);
    image_free(&frame);
    progress_show("Looking", ++verifier->photos_seen, verifier->photos_to_see);
    return true;
}

static bool enrol(struct verifier *verifier, struct person *person, struct error *error)
{
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    enrolment->source = ENROL_TO_MEASURE;
    bool seen = true;
    for (size_t i = 0; seen && i < person->photo_count; i++) {
        struct sighting sighting;
        seen = see(verifier, person->photos[i], true, &sighting, error);
        if (seen && enrolment_offer(enrolment, &sighting, &sighting, i))
            verifier->result->unusable_samples++;
    }
    person->look = allocate(1, sizeof *person->look);
    person->gallery.policy = verifier->task->settings->policy;
    if (enrolment_finish(enrolment, person->look, &(struct error){0}))
        gallery_add(&person->gallery, person->look);
    else
        verifier->result->people_without_look++;
    free(enrolment);
    return seen;
}

static bool enrol_all(struct verifier *verifier, struct error *error)
{
    const struct list *list = verifier->task->enrolled;
    for (size_t i = 0; i < list->count; i++) {
        struct person *person = &verifier->people[list->photos[i].person_index];
        if (person->photo_count < CANDIDATES_MAX) {
            person->photos[person->photo_count++] = &list->photos[i];
            verifier->photos_to_see++;
        }
    }
    for (size_t i = 0; i < list->people_count; i++)
        if (!enrol(verifier, &verifier->people[i], error))
            return false;
    return true;
}

/* `probe` is NULL for a photo without a usable face. */
static void compare(struct verifier *verifier, const struct listed_photo *photo,
                    const struct probe *probe)
{
    const struct verifier_task *task = verifier->task;
    size_t owner = list_find_person(task->enrolled, photo->person);
    for (size_t i = 0; i < task->enrolled->people_count; i++) {
        enum claimant claimant = i == owner ? CLAIMANT_OWNER : CLAIMANT_STRANGER;
        float score = 0;
        bool accepted = false;
        if (probe && verifier->people[i].gallery.count > 0) {
            struct cover_outcomes *outcomes = &verifier->result->outcomes.under[probe->cover];
            struct comparison best = gallery_best(&verifier->people[i].gallery, probe);
            score = best.score.value;
            accepted = best.matches;
            outcomes_add(outcomes, claimant, score, accepted);
        }
        verifier->result->accepted[claimant].trials++;
        verifier->result->accepted[claimant].hits += accepted;
        if (task->scores)
            fprintf(task->scores, "%s\t%s\t%s\t%s\t%.4f\t%d\n", photo->name, photo->person,
                    task->enrolled->people[i], probe ? cover_names[probe->cover] : "none", score,
                    accepted);
    }
}

static bool try_all(struct verifier *verifier, struct error *error)
{
    const struct verifier_task *task = verifier->task;
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        verifier->result->outcomes.under[cover].threshold =
            policy_threshold(&task->settings->policy, task->matcher, cover);
    if (task->scores)
        fputs("probe\tperson\tclaimed\tcover\tscore\taccepted\n", task->scores);
    for (size_t i = 0; i < task->probes->count; i++) {
        struct sighting sighting;
        struct probe probe;
        if (!see(verifier, &task->probes->photos[i], false, &sighting, error))
            return false;
        bool usable = sighting.sight == SIGHT_USABLE;
        verifier->result->sights[sighting.sight]++;
        verifier->result->outcomes.under[sighting.cover].frames += usable;
        if (usable)
            probe_from_sighting(&probe, &sighting);
        compare(verifier, &task->probes->photos[i], usable ? &probe : NULL);
    }
    return true;
}

bool verifier_run(const struct verifier_task *task, struct verification *verification,
                  struct error *error)
{
    *verification = (struct verification){0};
    struct verifier verifier = {
        .task = task,
        .result = verification,
        .finder = face_open(task->matcher, task->settings->networks, false, error),
        .people = allocate(task->enrolled->people_count, sizeof *verifier.people),
        .photos_to_see = task->probes->count,
    };
    bool ready = verifier.finder;
    if (ready && task->painted != COVER_BARE) {
        verifier.painter = face_open(MATCHER_NETWORK, task->settings->networks, false, error);
        ready = verifier.painter;
    }
    bool done = ready && enrol_all(&verifier, error) && try_all(&verifier, error);
    progress_show("Looking", verifier.photos_to_see, verifier.photos_to_see);

    for (size_t i = 0; i < task->enrolled->people_count; i++) {
        gallery_free(&verifier.people[i].gallery);
        free(verifier.people[i].look);
    }
    free(verifier.people);
    face_close(verifier.painter);
    face_close(verifier.finder);
    return done;
}
