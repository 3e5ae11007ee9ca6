#include "core/gallery.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { SAMPLES_TRIED = 3 }; /* of another look; its first are its most varied */

void gallery_add(struct gallery *gallery, const struct look *look)
{
    assert(gallery->count < LOOKS_MAX);
    gallery->looks[gallery->count] = look;
    gallery->scorers[gallery->count++] = scorer_new(look);
}

void gallery_free(struct gallery *gallery)
{
    while (gallery->count > 0)
        scorer_free(gallery->scorers[--gallery->count]);
}

struct comparison gallery_compare(struct gallery *gallery, size_t index, const struct probe *probe)
{
    const struct policy *policy = &gallery->policy;
    struct comparison comparison = {
        .look = gallery->looks[index],
        .score = scorer_score(gallery->scorers[index], probe),
        .threshold = policy_threshold(policy, probe->matcher, probe->cover) +
                     match_look_surcharge(gallery->looks[index], probe->cover) +
                     match_surcharge(probe->matcher, gallery->count),
    };
    comparison.matches = policy->covers[probe->cover].allow &&
                         policy_uses(policy, probe->matcher) &&
                         comparison.score.value > comparison.threshold;
    return comparison;
}

float comparison_margin(const struct comparison *comparison)
{
    float excess = comparison->score.value - comparison->threshold;
    return comparison->matches ? excess / (1 - comparison->threshold) : fminf(excess, 0);
}

struct comparison gallery_best(struct gallery *gallery, const struct probe *probe)
{
    struct comparison best = {0};
    for (size_t i = 0; i < gallery->count; i++) {
        if (gallery->looks[i]->matcher != probe->matcher)
            continue;
        struct comparison next = gallery_compare(gallery, i, probe);
        if (!best.look || comparison_margin(&next) > comparison_margin(&best))
            best = next;
    }
    return best;
}

bool gallery_resembles(struct gallery *gallery, const struct look *other)
{
    struct sighting sighting = {.matcher = other->matcher, .sight = SIGHT_USABLE};
    uint32_t tried = 0, matched = 0;
    for (; tried < other->sample_count && tried < SAMPLES_TRIED; tried++) {
        struct probe probe;
        memcpy(sighting.values, other->samples[tried], sizeof sighting.values);
        probe_from_sighting(&probe, &sighting);
        matched += gallery_best(gallery, &probe).matches;
    }
    return 2 * matched > tried;
}
