#include "core/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/method.h"
#include "core/tables.h"

struct likeness {
    float of[CANDIDATES_MAX][CANDIDATES_MAX];
};

/* Scores each of `count` probes against a look of the one sample. */
static void compare(const struct sighting *sample, const struct probe *probes, size_t count,
                    float *scores)
{
    struct look *look = allocate(1, sizeof *look);
    look->matcher = sample->matcher;
    look->sample_count = 1;
    memcpy(look->samples[0], sample->values, sizeof sample->values);
    struct scorer *scorer = scorer_new(look);
    for (size_t i = 0; i < count; i++)
        scores[i] = scorer_score(scorer, &probes[i]).value;
    scorer_free(scorer);
    free(look);
}

static struct probe *probes_of(const struct sighting *sightings, size_t count)
{
    struct probe *probes = allocate(count, sizeof *probes);
    for (size_t i = 0; i < count; i++)
        probe_from_sighting(&probes[i], &sightings[i]);
    return probes;
}

static struct likeness *likeness_among(const struct sighting *candidates, size_t count)
{
    struct likeness *likeness = allocate(1, sizeof *likeness);
    struct probe *probes = probes_of(candidates, count);
    for (size_t i = 0; i < count; i++)
        compare(&candidates[i], probes, count, likeness->of[i]);
    free(probes);
    return likeness;
}

/* Joins the two groups that are most alike on average, if they are alike enough. A group is named
 * by one of its members, whose row and column hold the sums for all of them. */
static bool join_nearest(struct likeness *sums, size_t count, size_t *group, size_t *sizes,
                         float enough)
{
    size_t keep = 0, lose = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; sizes[a] && b < count; b++) {
            float pairs = (float)(2 * sizes[a] * sizes[b]);
            if (sizes[b] && sums->of[a][b] + sums->of[b][a] > enough * pairs) {
                enough = (sums->of[a][b] + sums->of[b][a]) / pairs;
                keep = a;
                lose = b;
            }
        }
    if (keep == lose)
        return false;
    for (size_t i = 0; i < count; i++) {
        sums->of[keep][i] += sums->of[lose][i];
        sums->of[i][keep] += sums->of[i][lose];
        group[i] = group[i] == lose ? keep : group[i];
    }
    sizes[keep] += sizes[lose];
    sizes[lose] = 0;
    return true;
}

/* Comparing each with all of the rest would pass a folder that is half one person, half another. */
size_t samples_find_strangers(const struct sighting *candidates, size_t count, bool *stranger)
{
    size_t group[CANDIDATES_MAX] = {0}, sizes[CANDIDATES_MAX] = {0}, largest = 0;
    for (size_t i = 0; i < count; i++) {
        group[i] = i;
        sizes[i] = 1;
    }
    struct likeness *sums = likeness_among(candidates, count);
    while (join_nearest(sums, count, group, sizes, method_of(candidates->matcher)->same_person))
        continue;
    free(sums);
    for (size_t i = 0; i < count; i++)
        largest = sizes[i] > sizes[largest] ? i : largest;
    for (size_t i = 0; i < count; i++)
        stranger[i] = group[i] != largest;
    return count - sizes[largest];
}

bool samples_is_new_view(const struct sighting *taken, size_t count, const struct sighting *next)
{
    float scores[CANDIDATES_MAX];
    struct probe *probes = probes_of(taken, count);
    compare(next, probes, count, scores);
    free(probes);
    for (size_t i = 0; i < count; i++)
        if (scores[i] >= method_of(next->matcher)->same_view)
            return false;
    return true;
}

/* Fills `chosen` with up to `most` indices and returns how many: the first candidate, and then
 * always the one that is least like any chosen so far. */
static uint32_t choose_varied(const struct sighting *candidates, size_t count, size_t most,
                              size_t *chosen)
{
    struct likeness *likeness = likeness_among(candidates, count);
    float nearest[CANDIDATES_MAX] = {0};
    uint32_t kept = 0;
    while (kept < count && kept < most) {
        size_t next = 0;
        for (size_t i = 0; i < count; i++)
            next = nearest[i] < nearest[next] ? i : next;
        for (size_t i = 0; i < count; i++)
            nearest[i] = i == next ? INFINITY : fmaxf(nearest[i], likeness->of[next][i]);
        chosen[kept++] = next;
    }
    free(likeness);
    return kept;
}

void samples_keep(const struct sighting *candidates, size_t count, struct look *look)
{
    size_t chosen[LOOK_SAMPLES_MAX];
    float photo_sum = 0;
    look->matcher = candidates->matcher;
    look->sample_count = choose_varied(candidates, count, match_samples_max(look->matcher), chosen);
    for (uint32_t i = 0; i < look->sample_count; i++) {
        memcpy(look->samples[i], candidates[chosen[i]].values, sizeof *look->samples);
        photo_sum += candidates[chosen[i]].photo;
    }
    look->photo_baseline = photo_sum / (float)look->sample_count;
}

bool samples_is_own_masked(const struct look *look, const struct sighting *sighting)
{
    if (look->matcher != MATCHER_NETWORK || sighting->matcher != MATCHER_NETWORK ||
        sighting->cover != COVER_MASK)
        return false;
    struct look *bare = allocate(1, sizeof *bare);
    *bare = *look;
    bare->masked_count = 0;
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    struct scorer *scorer = scorer_new(bare);
    bool own = scorer_score(scorer, &probe).value > network_tables->same_person_masked;
    scorer_free(scorer);
    free(bare);
    return own;
}

void samples_keep_masked(const struct sighting *candidates, size_t count, struct look *look)
{
    struct sighting *all = allocate(CANDIDATES_MAX, sizeof *all);
    size_t room = CANDIDATES_MAX - look->masked_count, total = count < room ? count : room;
    memcpy(all, candidates, total * sizeof *all);
    for (uint32_t i = 0; i < look->masked_count; i++, total++) {
        all[total] = (struct sighting){.matcher = look->matcher, .cover = COVER_MASK};
        memcpy(all[total].values, look->masked[i], sizeof *look->masked);
    }
    size_t chosen[LOOK_MASKED_MAX];
    look->masked_count = choose_varied(all, total, LOOK_MASKED_MAX, chosen);
    for (uint32_t i = 0; i < look->masked_count; i++)
        memcpy(look->masked[i], all[chosen[i]].values, sizeof *look->masked);
    free(all);
}
