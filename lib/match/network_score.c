#include "match/network_score.h"

#include <stdlib.h>
#include <string.h>

#include "base/embed.h"
#include "base/memory.h"
#include "match/method.h"
#include "regress/vector.h"

EMBED(struct network_tables, network_tables, "tables/network.tables");

enum { SIZE = NETWORK_MODULE_SIZE };

static const float ridge = 2;

/* The samples get the probe's weights, so there is a regression for each cover, made when needed.
 */
struct regressions {
    const struct look *look;
    struct regression *by_cover[COVER_COUNT];
};

void network_weigh(const struct network_tables *tables, enum cover cover, const float *modules,
                   float *vector)
{
    memset(vector, 0, SIZE * sizeof *vector);
    for (int row = 0; row < NETWORK_MODULES; row++) {
        vector_add(vector, tables->weights[cover][row], modules + row * SIZE, SIZE);
        vector_add(vector, -tables->weights[cover][row], tables->mean[row], SIZE);
    }
    vector_normalise(vector, SIZE);
}

void network_whiten(const struct whitening *whitening, float *vector)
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

struct regression *network_regression(const float *samples, size_t count)
{
    return regression_new(samples, count, SIZE, ridge);
}

/* The cosine between the vector and its fit. The opposite of a face fits as well as the face, so
 * the sign is that of the coefficients. */
float network_fit(struct regression *regression, size_t count, const float *vector)
{
    struct fit fit = regression_fit(regression, vector);
    float sum = 0, length = vector_norm(fit.values, SIZE);
    for (size_t i = 0; i < count; i++)
        sum += fit.coefficients[i];
    float cosine = length > 0 ? vector_dot(fit.values, vector, SIZE) / length : 0;
    return sum < 0 ? -cosine : cosine;
}

static void to_vector(enum cover cover, const float *modules, float *vector)
{
    network_weigh(&network_tables, cover, modules, vector);
    network_whiten(&network_tables.whitenings[cover], vector);
}

static void prepare(struct probe *probe, const struct sighting *sighting)
{
    to_vector(probe->cover, sighting->values, probe->values);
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
            to_vector(probe->cover, look->samples[i], samples + i * SIZE);
        *regression = network_regression(samples, look->sample_count);
    }
    struct score result = {.value = network_fit(*regression, look->sample_count, probe->values),
                           .modules = NETWORK_MODULES};
    memcpy(result.weights, network_tables.weights[probe->cover], sizeof *network_tables.weights);
    return result;
}

static float threshold(enum level level, enum cover cover)
{
    return network_tables.thresholds[level][cover];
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
    .same_person = 0.3F,
    .same_view = 0.95F,
};
