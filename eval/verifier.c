#include "eval/verifier.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "core/gallery.h"
#include "core/names.h"
#include "core/samples.h"
#include "eval/look_of.h"
#include "eval/paint.h"
#include "eval/parallel.h"
#include "eval/progress.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"

_Static_assert((int)ROTATE_AUTO == (int)FACE_TURNS_AUTO, "the setting is passed on as it is");

struct person {
    size_t photo_count; /* of their first ones, as `add` would take */
    struct look *look;
    struct gallery gallery; /* of that look; empty without a sample */
};

struct verifier {
    const struct verifier_task *task;
    struct verification *result;
    struct face_finder *finder, *painter;
    struct person *people;              /* one for each enrolled person */
    const struct listed_photo **photos; /* those to enrol, person by person, and then the probes */
    size_t enrol_count, photo_count, photos_seen;
    struct parallel *parallel;
};

static int by_person(const void *left, const void *right)
{
    const struct listed_photo *a = *(const struct listed_photo *const *)left;
    const struct listed_photo *b = *(const struct listed_photo *const *)right;
    if (a->person_index != b->person_index)
        return a->person_index < b->person_index ? -1 : 1;
    return (a > b) - (a < b);
}

static void order_photos(struct verifier *verifier)
{
    const struct list *enrolled = verifier->task->enrolled, *probes = verifier->task->probes;
    const size_t pointer_size = sizeof(const struct listed_photo *);
    verifier->photos = allocate(enrolled->count + probes->count, pointer_size);
    for (size_t i = 0; i < enrolled->count; i++) {
        struct person *person = &verifier->people[enrolled->photos[i].person_index];
        if (person->photo_count < CANDIDATES_MAX) {
            person->photo_count++;
            verifier->photos[verifier->enrol_count++] = &enrolled->photos[i];
        }
    }
    qsort(verifier->photos, verifier->enrol_count, pointer_size, by_person);
    for (size_t i = 0; i < probes->count; i++)
        verifier->photos[verifier->enrol_count + i] = &probes->photos[i];
    verifier->photo_count = verifier->enrol_count + probes->count;
}

static bool see(void *context, size_t index, struct sighting *sighting, struct error *error)
{
    const struct verifier *verifier = context;
    bool enrolling = index < verifier->enrol_count;
    struct image frame;
    struct affine pose;
    if (!image_load(verifier->photos[index]->path, IMAGE_PHOTO_SIDE, &frame, error))
        return false;
    if (!enrolling && verifier->painter && face_pose(verifier->painter, &frame, &pose))
        paint_cover(&frame, pose, verifier->task->painted,
                    &(struct random){index - verifier->enrol_count});
    struct face_options options = {.turns = verifier->task->settings->camera.turns,
                                   .enrolling = enrolling};
    face_see(verifier->finder, &frame, options, sighting);
    image_free(&frame);
    return true;
}

static bool next_sighting(struct verifier *verifier, struct sighting *sighting, struct error *error)
{
    progress_show("Looking", verifier->photos_seen++, verifier->photo_count);
    return parallel_next(verifier->parallel, sighting, error);
}

static bool enrol(struct verifier *verifier, struct person *person, struct error *error)
{
    struct verification *result = verifier->result;
    struct sighting *sightings = allocate(person->photo_count, sizeof *sightings);
    size_t usable = 0;
    bool seen = true;
    for (size_t i = 0; seen && i < person->photo_count; i++) {
        seen = next_sighting(verifier, &sightings[usable], error);
        usable += seen && sightings[usable].sight == SIGHT_USABLE;
    }
    person->look = allocate(1, sizeof *person->look);
    person->gallery.policy = verifier->task->settings->policy;
    size_t taken = look_of_sightings(sightings, usable, person->look);
    if (taken > 0)
        gallery_add(&person->gallery, person->look);
    result->unusable_samples += person->photo_count - usable;
    for (size_t i = 0; i < usable; i++)
        result->masked_unlike += person->look->masked_count > 0 &&
                                 sightings[i].cover == COVER_MASK &&
                                 !samples_is_own_masked(person->look, &sightings[i]);
    result->people_without_look += taken == 0;
    result->looks_with_masked += person->look->masked_count > 0;
    free(sightings);
    return seen;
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
            outcomes_add(outcomes, claimant, &best);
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
        if (!next_sighting(verifier, &sighting, error))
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
    };
    order_photos(&verifier);
    bool ready = verifier.finder;
    if (ready && task->painted != COVER_BARE) {
        verifier.painter = face_open(MATCHER_NETWORK, task->settings->networks, false, error);
        ready = verifier.painter;
    }
    if (ready)
        verifier.parallel = parallel_start(verifier.photo_count, see, &verifier, error);
    bool done = verifier.parallel;
    for (size_t i = 0; done && i < task->enrolled->people_count; i++)
        done = enrol(&verifier, &verifier.people[i], error);
    done = done && try_all(&verifier, error);
    progress_show("Looking", verifier.photo_count, verifier.photo_count);
    parallel_stop(verifier.parallel);

    for (size_t i = 0; i < task->enrolled->people_count; i++) {
        gallery_free(&verifier.people[i].gallery);
        free(verifier.people[i].look);
    }
    free(verifier.people);
    free(verifier.photos);
    face_close(verifier.painter);
    face_close(verifier.finder);
    return done;
}
