#include "tools/tables/strangers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "core/attempt.h"
#include "core/samples.h"
#include "eval/look_of.h"

const struct calibration_set calibration_sets[] = {
    {"faces94", {"probe-bare"}, .one_camera = true},
    {"nuaa", {"probe-live"}, .one_camera = true},
    {"orl", {"probe-bare"}, .one_camera = true},
    {"rmfrd", {"probe-bare", "probe-mask"}, .one_camera = false},
    {"ar", {NULL, "probe-mask", "probe-sunglasses"}, .one_camera = true},
};

static const size_t look_sizes[LOOK_SIZES] = {1, 2, 3, LOOK_SAMPLES_MAX};

struct run {
    const struct folders *folders;
    struct condition condition;
    const struct calibration_set *set;
    unsigned left_out; /* the folds that the whitening has not seen */
    struct random random;
};

/* A batch, with a probe for each usable face of the people left out, and otherwise NULL. */
struct probes {
    struct batch batch;
    struct probe **of;
};

static struct batch batch_of(const struct run *run, const char *list, struct treatment treatment)
{
    if (!list)
        return (struct batch){0};
    char *name = formatted("%s/%s", run->set->name, list);
    struct batch batch = corpus_batch(run->folders, name, treatment);
    free(name);
    return batch;
}

static struct batch covered(const struct run *run, enum probe_kind kind, enum cover cover)
{
    bool painted = kind == PROBES_PAINTED;
    struct treatment treatment = {painted ? cover : COVER_BARE,
                                  .mirror = cover == COVER_MASK ? MIRROR_MASKED : MIRROR_NONE};
    return batch_of(run, run->set->probes[painted ? COVER_BARE : cover], treatment);
}

/* A cover can be misread, so bare faces are also scored as if covered, and real masks as if bare.
 */
static struct batch probe_batch(const struct run *run, enum probe_kind kind)
{
    enum cover cover = run->condition.cover;
    if (kind == PROBES_BARE)
        return covered(run, kind, COVER_BARE);
    if (cover != COVER_BARE)
        return covered(run, kind, cover);
    bool wanted = kind == PROBES_REAL && run->set->probes[COVER_BARE];
    return wanted ? covered(run, kind, COVER_MASK) : (struct batch){0};
}

static bool sighting_of(const struct record *record, enum cover cover, struct sighting *sighting)
{
    *sighting =
        (struct sighting){.matcher = MATCHER_NETWORK, .sight = SIGHT_USABLE, .cover = cover};
    memcpy(sighting->values, record->features.modules, sizeof record->features.modules);
    return record->found && recogniser_read(&record->features).sight == SIGHT_USABLE;
}

static struct probes probes_new(const struct run *run, enum probe_kind kind)
{
    struct batch batch = probe_batch(run, kind);
    struct probes probes = {batch, allocate(batch.count, sizeof(struct probe *))};
    for (size_t i = 0; i < batch.count; i++) {
        struct sighting sighting;
        if (fold_bit(&batch.records[i]) & run->left_out &&
            sighting_of(&batch.records[i], run->condition.cover, &sighting)) {
            probes.of[i] = allocate(1, sizeof(struct probe));
            probe_from_sighting(probes.of[i], &sighting);
        }
    }
    return probes;
}

static void probes_free(struct probes probes)
{
    for (size_t i = 0; i < probes.batch.count; i++)
        free(probes.of[i]);
    free(probes.of);
}

/* Returns how many of the person's faces were put into `sightings`. */
static size_t take(struct batch batch, uint32_t person, enum cover cover, size_t most,
                   struct sighting *sightings)
{
    size_t count = 0;
    for (size_t i = 0; i < batch.count && count < most; i++)
        count += batch.records[i].person == person &&
                 sighting_of(&batch.records[i], cover, &sightings[count]);
    return count;
}

/* A large look is filled up with the person's probes. Masked samples are real where there are any.
 * False if the person has no look of the kind that the condition is about. */
static bool enrol(const struct run *run, struct batch listed, uint32_t person, size_t size,
                  struct look *look)
{
    static struct sighting sightings[LOOK_SAMPLES_MAX];
    size_t count = take(listed, person, COVER_BARE, size, sightings);
    count +=
        take(probe_batch(run, PROBES_BARE), person, COVER_BARE, size - count, sightings + count);
    if (look_of_sightings(sightings, count, look) == 0)
        return false;
    if (!run->condition.masked_samples)
        return true;
    struct treatment painted = {COVER_MASK, .mirror = MIRROR_MASKED};
    struct batch masked = run->set->probes[COVER_MASK] ? covered(run, PROBES_REAL, COVER_MASK)
                                                       : batch_of(run, "enrol", painted);
    size_t offered = take(masked, person, COVER_MASK, size, sightings), own = 0;
    for (size_t i = 0; i < offered; i++)
        if (samples_is_own_masked(look, &sightings[i]))
            sightings[own++] = sightings[i];
    samples_keep_masked(sightings, own, look);
    return own > 0;
}

/* Each pair of people is scored once, when both are left out. */
static bool is_due(const struct run *run, const struct record *a, const struct record *b)
{
    unsigned folds = fold_bit(a) | fold_bit(b);
    if (fold_bit(a) == fold_bit(b))
        folds |= 1U << (a->person + 1) % FOLDS;
    return a->person != b->person && folds == run->left_out;
}

/* The threshold that a whole attempt would just reach, if its frames were drawn from these. */
static float attempt_score(const float *scores, size_t count, struct random *random)
{
    float best = -1, last[ATTEMPT_RUN];
    for (int frame = 0; frame < ATTEMPT_FRAMES_MAX; frame++) {
        float least = last[frame % ATTEMPT_RUN] = scores[random_below(random, (int)count)];
        for (int i = 0; frame >= ATTEMPT_RUN - 1 && i < ATTEMPT_RUN; i++)
            least = fminf(least, last[i]);
        best = frame >= ATTEMPT_RUN - 1 ? fmaxf(best, least) : best;
    }
    return best;
}

/* A probe that is no usable face scores 0. */
static void compare(struct run *run, const struct record *owner, struct gallery *gallery,
                    struct probes probes, struct comparisons *comparisons)
{
    struct scores *frames = &comparisons->frames;
    const struct record *records = probes.batch.records;
    size_t first = frames->count;
    for (size_t i = 0; i < probes.batch.count; i++) {
        if (!is_due(run, owner, &records[i]))
            continue;
        scores_add(frames, probes.of[i] ? gallery_best(gallery, probes.of[i]).score.value : 0);
        if (i + 1 == probes.batch.count || records[i + 1].person != records[i].person) {
            scores_add(&comparisons->attempts,
                       attempt_score(frames->values + first, frames->count - first, &run->random));
            first = frames->count;
        }
    }
}

static void score_set(struct run *run, struct comparisons comparisons[PROBE_KINDS][LOOK_SIZES])
{
    static struct look look;
    struct probes probes[PROBE_KINDS];
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
        probes[kind] = probes_new(run, kind);
    struct batch listed = batch_of(run, "enrol", (struct treatment){.mirror = MIRROR_SAMPLE});
    for (size_t i = 0; i < listed.count; i++) {
        const struct record *owner = &listed.records[i];
        bool due = (i == 0 || owner[-1].person != owner->person) && fold_bit(owner) & run->left_out;
        for (int size = 0; due && size < LOOK_SIZES; size++) {
            if (!enrol(run, listed, owner->person, look_sizes[size], &look))
                continue;
            struct gallery gallery = {.policy = policy_default(LEVEL_STANDARD)};
            gallery_add(&gallery, &look);
            for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
                compare(run, owner, &gallery, probes[kind], &comparisons[kind][size]);
            gallery_free(&gallery);
        }
    }
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
        probes_free(probes[kind]);
}

struct strangers strangers_score(const struct folders *folders, struct network_tables *tables,
                                 struct condition condition)
{
    struct strangers strangers = {0};
    struct run run = {.folders = folders, .condition = condition};
    for (run.left_out = 0; run.left_out < 1U << FOLDS; run.left_out++) {
        if (__builtin_popcount(run.left_out) != 2)
            continue;
        learn_whitening(folders, tables, condition.cover, run.left_out);
        for (int set = 0; set < SET_COUNT; set++) {
            run.set = &calibration_sets[set];
            score_set(&run, strangers.of[set]);
        }
    }
    return strangers;
}

void strangers_free(struct strangers *strangers)
{
    for (int set = 0; set < SET_COUNT; set++)
        for (int kind = 0; kind < PROBE_KINDS; kind++)
            for (int size = 0; size < LOOK_SIZES; size++) {
                free(strangers->of[set][kind][size].frames.values);
                free(strangers->of[set][kind][size].attempts.values);
            }
}
