#include "core/network_score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/embed.h"
#include "common/base/memory.h"
#include "core/method.h"
#include "core/vector.h"

EMBED(struct network_tables, network_tables, "tables/network.tables");

enum { SIZE = NETWORK_MODULE_SIZE };

static const float ridge = 2, sample_freedom = 0.25F;

/* The samples' weights depend on the probe's cover: a regression for each, made when needed. */
struct regressions {
    const struct look *look;
    struct regression *by_cover[COVER_COUNT];
};

void network_weigh(const struct network_tables *tables, enum cover cover, enum role role,
                   const float *modules, float *vector)
{
    memset(vector, 0, SIZE * sizeof *vector);
    for (int row = 0; row < NETWORK_MODULES; row++) {
        float weight = tables->weights[cover][role][row];
        vector_add(vector, weight, modules + row * SIZE, SIZE);
        vector_add(vector, -weight, tables->mean[row], SIZE);
    }
    vector_normalise(vector, SIZE);
}

static void whiten(const struct whitening *whitening, float *vector)
{
    for (int rank = 0; rank < WHITENING_RANK; rank++) {
        float direction[SIZE];
#pragma omp simd
        for (int i = 0; i < SIZE; i++)
            direction[i] = (float)whitening->directions[rank][i] * (1.0F / INT16_MAX);
        vector_add(vector, -whitening->shrinks[rank] * vector_dot(direction, vector, SIZE),
                   direction, SIZE);
    }
    vector_normalise(vector, SIZE);
}

void network_vector(const struct network_tables *tables, enum cover cover, enum role role,
                    const float *modules, float *vector)
{
    network_weigh(tables, cover, role, modules, vector);
    whiten(&tables->whitenings[cover], vector);
}

/* Freedom to combine the samples helps a stranger more than their owner, so they are first drawn
 * most of the way to their mean. */
struct regression *network_regression(float *samples, size_t count)
{
    float mean[SIZE] = {0};
    for (size_t i = 0; i < count; i++)
        vector_add(mean, 1 / (float)count, samples + i * SIZE, SIZE);
    for (size_t i = 0; i < count; i++) {
        vector_scale(samples + i * SIZE, sample_freedom, SIZE);
        vector_add(samples + i * SIZE, 1 - sample_freedom, mean, SIZE);
    }
    return regression_new(samples, count, SIZE, ridge);
}

/* The cosine between the mean of that many samples and the person that they are of. */
static float fidelity(float consistency, float count)
{
    return sqrtf(count * consistency / (1 + (count - 1) * consistency));
}

float network_fit(const struct network_tables *tables, struct regression *regression, size_t count,
                  const float *vector)
{
    float cosine = regression_agreement(regression, vector);
    if (cosine < 0)
        return cosine;
    /* Few samples lower the scores of owner and look-alike together. Undoing that around 0.5, and
     * not at all at 1, lets one threshold serve every look. */
    float gain = fidelity(tables->consistency, LOOK_SAMPLES_MAX) /
                 fidelity(tables->consistency, (float)count);
    return cosine * (1 + 2 * (gain - 1) * (1 - cosine));
}

static void prepare(struct probe *probe, const struct sighting *sighting)
{
    network_vector(&network_tables, probe->cover, ROLE_PROBE, sighting->values, probe->values);
}

static void *open_look(const struct look *look)
{
    struct regressions *regressions = allocate(1, sizeof *regressions);
    regressions->look = look;
    return regressions;
}

static void close_look(void *state)
{
    struct regressions *regressions = state;
    for (int cover = 0; cover < COVER_COUNT; cover++)
        regression_free(regressions->by_cover[cover]);
    free(regressions);
}

static struct score score(void *state, const struct probe *probe)
{
    struct regressions *regressions = state;
    const struct look *look = regressions->look;
    struct regression **regression = &regressions->by_cover[probe->cover];
    if (!*regression) {
        float samples[LOOK_SAMPLES_MAX * SIZE];
        for (uint32_t i = 0; i < look->sample_count; i++)
            network_vector(&network_tables, probe->cover, ROLE_SAMPLE, look->samples[i],
                           samples + i * SIZE);
        *regression = network_regression(samples, look->sample_count);
    }
    struct score result = {
        .value = network_fit(&network_tables, *regression, look->sample_count, probe->values),
        .modules = NETWORK_MODULES};
    memcpy(result.weights, network_tables.weights[probe->cover][ROLE_PROBE],
           sizeof **network_tables.weights);
    return result;
}

static float threshold(enum level level, enum cover cover)
{
    return network_tables.thresholds[level][cover];
}

static float tail(void)
{
    return network_tables.tail;
}

float match_floor(enum cover cover)
{
    return network_tables.floors[cover];
}

const struct method network_method = {
    .samples_max = LOOK_SAMPLES_MAX,
    .prepare = prepare,
    .open = open_look,
    .close = close_look,
    .score = score,
    .threshold = threshold,
    .tail = tail,
    .same_person = 0.51F,
    .same_view = 0.95F,
};
