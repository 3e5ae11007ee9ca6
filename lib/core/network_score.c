#include "core/network_score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/method.h"
#include "core/regression.h"
#include "core/tables.h"
#include "core/vector.h"

enum { SIZE = NETWORK_MODULE_SIZE };

static const float ridge = 2, sample_freedom = 0.25F;
static const float masked_weight = 0.6F; /* of the masked samples' mean, beside the bare ones' */

/* These never rise, so that a threshold that was once accepted in the settings always is. */
static const float floors[COVER_COUNT] = {
    [COVER_BARE] = 0.38F, [COVER_MASK] = 0.44F, [COVER_SUNGLASSES] = 0.35F};

/* Consistency is the mean cosine between two photos of one person. That of a look's samples is
 * lowered by the first of these, since photos that are enrolled together flatter it. A lone sample
 * is credited with the second. */
static const float consistency_discount = 0.08F, lone_consistency = 0.88F;

/* A look as it is compared with probes of one cover. */
struct prepared_look {
    struct regression *bare;
    struct regression *with_masked; /* NULL unless the cover is a mask and there are such samples */
    float gain;
};

/* The samples' weights depend on the probe's cover, so each is prepared when it is needed. */
struct open_look {
    const struct look *look;
    struct prepared_look by_cover[COVER_COUNT];
};

void network_weigh(enum cover cover, enum role role, const float *modules, float *vector)
{
    memset(vector, 0, SIZE * sizeof *vector);
    for (int row = 0; row < NETWORK_MODULES; row++) {
        float weight = network_tables->weights[cover][role][row];
        vector_add(vector, weight, modules + row * SIZE, SIZE);
        vector_add(vector, -weight, network_tables->mean[row], SIZE);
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

void network_vector(enum cover cover, enum role role, const float *modules, float *vector)
{
    network_weigh(cover, role, modules, vector);
    whiten(&network_tables->whitenings[cover], vector);
}

/* The cosine between the mean of that many samples and the person that they are of. */
static float fidelity(float consistency, float count)
{
    return sqrtf(count * consistency / (1 + (count - 1) * consistency));
}

/* Few samples lower the scores of owner and look-alike together, the more so the more they differ.
 * Undoing that lets one threshold serve every look. `mean` is that of `count` unit vectors. */
static float gain_of(const float *mean, float count)
{
    float consistency = lone_consistency;
    if (count > 1) {
        float own = (count * vector_dot(mean, mean, SIZE) - 1) / (count - 1);
        consistency = fmaxf(network_tables->consistency, own - consistency_discount);
    }
    return fidelity(consistency, LOOK_SAMPLES_MAX) / fidelity(consistency, count);
}

static void move_towards_masked(const struct look *look, float distance, float *samples)
{
    float direction[SIZE] = {0};
    for (uint32_t i = 0; i < look->masked_count; i++) {
        float masked[SIZE];
        network_vector(COVER_MASK, ROLE_SAMPLE, look->masked[i], masked);
        vector_add(direction, 1, masked, SIZE);
    }
    vector_normalise(direction, SIZE);
    for (uint32_t i = 0; i < look->sample_count; i++)
        vector_add(samples + i * SIZE, distance, direction, SIZE);
}

/* Freedom to combine the samples helps a stranger more than their owner, so they are first drawn
 * most of the way to their mean. */
static struct prepared_look prepare_look(const struct look *look, enum cover cover)
{
    float samples[LOOK_SAMPLES_MAX * SIZE], mean[SIZE] = {0};
    for (uint32_t i = 0; i < look->sample_count; i++) {
        network_vector(cover, ROLE_SAMPLE, look->samples[i], samples + i * SIZE);
        vector_add(mean, 1 / (float)look->sample_count, samples + i * SIZE, SIZE);
    }
    for (uint32_t i = 0; i < look->sample_count; i++) {
        vector_scale(samples + i * SIZE, sample_freedom, SIZE);
        vector_add(samples + i * SIZE, 1 - sample_freedom, mean, SIZE);
    }
    struct prepared_look prepared = {.bare =
                                         regression_new(samples, look->sample_count, SIZE, ridge),
                                     .gain = gain_of(mean, (float)look->sample_count)};
    if (cover == COVER_MASK && look->masked_count > 0) {
        move_towards_masked(look, masked_weight * vector_norm(mean, SIZE), samples);
        prepared.with_masked = regression_new(samples, look->sample_count, SIZE, ridge);
    }
    return prepared;
}

/* Masked samples count only where they help, since today's mask may be unlike theirs. The gain is
 * whole at a cosine of 0.5, and fades to nothing at 1. */
static float fit(const struct prepared_look *look, const float *vector)
{
    float cosine = regression_agreement(look->bare, vector);
    if (look->with_masked)
        cosine = fmaxf(cosine, regression_agreement(look->with_masked, vector));
    return cosine < 0 ? cosine : cosine * (1 + 2 * (look->gain - 1) * (1 - cosine));
}

static void prepare(struct probe *probe, const struct sighting *sighting)
{
    network_vector(probe->cover, ROLE_PROBE, sighting->values, probe->values);
}

static void *open_look(const struct look *look)
{
    struct open_look *opened = allocate(1, sizeof *opened);
    opened->look = look;
    return opened;
}

static void close_look(void *state)
{
    struct open_look *opened = state;
    for (int cover = 0; cover < COVER_COUNT; cover++) {
        regression_free(opened->by_cover[cover].bare);
        regression_free(opened->by_cover[cover].with_masked);
    }
    free(opened);
}

static struct score score(void *state, const struct probe *probe)
{
    struct open_look *opened = state;
    struct prepared_look *prepared = &opened->by_cover[probe->cover];
    if (!prepared->bare)
        *prepared = prepare_look(opened->look, probe->cover);
    struct score result = {.value = fit(prepared, probe->values), .modules = NETWORK_MODULES};
    memcpy(result.weights, network_tables->weights[probe->cover][ROLE_PROBE],
           sizeof **network_tables->weights);
    return result;
}

static float threshold(enum level level, enum cover cover)
{
    return network_tables->thresholds[level][cover];
}

static float tail(void)
{
    return network_tables->tail;
}

float match_look_surcharge(const struct look *look, enum cover cover)
{
    bool uses_masked =
        look->matcher == MATCHER_NETWORK && cover == COVER_MASK && look->masked_count > 0;
    return uses_masked ? network_tables->masked_surcharge : 0;
}

float match_floor(enum cover cover)
{
    return floors[cover];
}

const struct method network_method = {
    .samples_max = LOOK_SAMPLES_MAX,
    .prepare = prepare,
    .open = open_look,
    .close = close_look,
    .score = score,
    .threshold = threshold,
    .tail = tail,
    .same_person = 0.42F,
    .same_view = 0.92F,
};
