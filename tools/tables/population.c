#include "tools/tables/population.h"

#include <stdlib.h>

#include "common/base/memory.h"

const struct population populations[] = {
    {"gt", "probe-bare", .one_camera = true},
    {"faces94", "probe-bare", .one_camera = true},
    {"nuaa", "probe-live", .one_camera = true},
    {"orl", .bare = "probe-bare"},
    {"lfw", .bare = "probe-bare"},
    {"rmfrd", .bare = "probe-bare", .masked = "probe-mask"},
    {"mfr2", .masked = "probe-mask"},
};

static struct batch batch_of(const struct workshop *workshop, const struct population *population,
                             const char *list, struct treatment treatment)
{
    if (!list)
        return (struct batch){0};
    char *name = formatted("%s/%s", population->name, list);
    struct batch batch = corpus_batch(workshop, name, treatment);
    free(name);
    return batch;
}

struct batch population_probes(const struct workshop *workshop, const struct population *population,
                               enum probes probes, enum cover cover)
{
    if (probes == PROBES_BARE)
        return batch_of(workshop, population, population->bare, (struct treatment){0});
    if (probes == PROBES_PAINTED && cover != COVER_BARE)
        return batch_of(workshop, population, population->bare, (struct treatment){.cover = cover});
    if (probes == PROBES_REAL_MASKS && cover != COVER_SUNGLASSES)
        return batch_of(workshop, population, population->masked, (struct treatment){0});
    return (struct batch){0};
}

static void add_samples(struct member *members, size_t *count, struct batch batch, bool listed)
{
    for (const struct specimen *one = batch.specimens; one < batch.specimens + batch.count; one++) {
        struct member *member = members;
        while (member < members + *count && member->samples[0]->person != one->person)
            member++;
        bool known = member < members + *count;
        if (!one->found || member->count == LOOK_SAMPLES_MAX || !(known || listed))
            continue;
        *count += !known;
        member->samples[member->count++] = one;
        member->listed += listed;
    }
}

struct member *population_members(const struct workshop *workshop,
                                  const struct population *population, size_t *count)
{
    struct batch listed =
        batch_of(workshop, population, "enrol", (struct treatment){.sample = true});
    struct member *members = allocate(listed.count + 1, sizeof *members);
    *count = 0;
    add_samples(members, count, listed, true);
    add_samples(members, count, population_probes(workshop, population, PROBES_BARE, COVER_BARE),
                false);
    return members;
}

void scores_add(struct scores *scores, float value)
{
    if (scores->count == scores->room) {
        scores->room = 2 * scores->room + 64;
        scores->values = reallocate(scores->values, scores->room, sizeof *scores->values);
    }
    scores->values[scores->count++] = value;
}

static int highest_first(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a < b) - (a > b);
}

void scores_sort(struct scores *scores)
{
    if (scores->count > 0)
        qsort(scores->values, scores->count, sizeof *scores->values, highest_first);
}
