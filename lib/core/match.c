#include "core/match.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "core/method.h"

static const struct method *const methods[MATCHER_COUNT] = {
    [MATCHER_NETWORK] = &network_method,
    [MATCHER_PIXELS] = &pixel_method,
};

struct scorer {
    const struct method *method;
    void *state;
};

const struct method *method_of(enum matcher matcher)
{
    return methods[matcher];
}

void probe_from_sighting(struct probe *probe, const struct sighting *sighting)
{
    *probe = (struct probe){.matcher = sighting->matcher, .cover = sighting->cover};
    methods[probe->matcher]->prepare(probe, sighting);
}

struct scorer *scorer_new(const struct look *look)
{
    struct scorer *scorer = allocate(1, sizeof *scorer);
    scorer->method = methods[look->matcher];
    scorer->state = scorer->method->open(look);
    return scorer;
}

void scorer_free(struct scorer *scorer)
{
    if (scorer)
        scorer->method->close(scorer->state);
    free(scorer);
}

struct score scorer_score(struct scorer *scorer, const struct probe *probe)
{
    struct score score = scorer->method->score(scorer->state, probe);
    score.value = isfinite(score.value) ? fminf(score.value, 1) : -1;
    return score;
}

float match_threshold(enum matcher matcher, enum level level, enum cover cover)
{
    return methods[matcher]->threshold(level, cover);
}

float match_surcharge(enum matcher matcher, size_t looks)
{
    return methods[matcher]->tail ? methods[matcher]->tail() * logf((float)looks) : 0;
}

size_t match_samples_max(enum matcher matcher)
{
    return methods[matcher]->samples_max;
}
