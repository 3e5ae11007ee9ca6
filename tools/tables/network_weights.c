/* The module weights for a cover: those that admit most owners at a fixed rate of strangers. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "regress/vector.h"
#include "tools/tables/network_steps.h"
#include "tools/tables/population.h"

enum { SIZE = NETWORK_MODULE_SIZE, SWEEPS = 4, STRANGERS_TO_ONE = 500 };

/* An owner this far from the threshold counts as mostly in or out: it smooths the search. */
static const float softness = 0.05F;

/* Adds every pair's score. Here a look is just the mean of its samples, which is much quicker. */
static void score_population(const struct workshop *workshop, const struct network_tables *tables,
                             enum cover cover, const struct population *population,
                             struct scores *owners, struct scores *strangers)
{
    size_t count;
    struct member *members = population_members(workshop, population, &count);
    float(*looks)[SIZE] = allocate(count, sizeof *looks), vector[SIZE];
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < members[i].listed; k++) {
            network_vector(tables, cover, *members[i].samples[k]->features.modules, vector);
            vector_add(looks[i], 1, vector, SIZE);
        }
        vector_normalise(looks[i], SIZE);
    }
    for (enum probes probes = PROBES_PAINTED; probes < PROBES_COUNT; probes++) {
        struct batch batch = population_probes(workshop, population, probes, cover);
        for (const struct specimen *one = batch.specimens; one < batch.specimens + batch.count;
             one++) {
            network_vector(tables, cover, *one->features.modules, vector);
            for (size_t i = 0; one->found && i < count; i++)
                scores_add(members[i].samples[0]->person == one->person ? owners : strangers,
                           vector_dot(looks[i], vector, SIZE));
        }
    }
    free(looks);
    free(members);
}

/* The share of owners admitted, with each population at a threshold of its own. */
static float merit(const struct workshop *workshop, const struct network_tables *tables,
                   enum cover cover)
{
    float admitted = 0, total = 0;
    for (int i = 0; i < POPULATION_COUNT; i++) {
        if (populations[i].held_out)
            continue;
        struct scores owners = {0}, strangers = {0};
        score_population(workshop, tables, cover, &populations[i], &owners, &strangers);
        scores_sort(&strangers);
        size_t highest = strangers.count / STRANGERS_TO_ONE;
        float threshold = 0;
        for (size_t k = 0; k < highest; k++)
            threshold += strangers.values[k] / (float)highest;
        /* A real threshold lies about a quarter above those strangers. */
        for (size_t k = 0; k < owners.count; k++)
            admitted += 1 / (1 + expf((1.25F * threshold - owners.values[k]) / softness));
        total += (float)owners.count;
        free(owners.values);
        free(strangers.values);
    }
    return admitted / total;
}

/* Tries each weight larger and smaller, by steps that shrink. */
void learn_weights(const struct workshop *workshop, struct network_tables *tables, enum cover cover)
{
    float *weights = tables->weights[cover], step = 2, largest = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        learn_whitening(workshop, tables, cover, NO_FOLDS, &tables->whitenings[cover]);
        float best = merit(workshop, tables, cover);
        for (int trial = 0; trial < 2 * NETWORK_MODULES; trial++) {
            float before = weights[trial / 2];
            weights[trial / 2] *= trial % 2 ? step : 1 / step;
            float tried = merit(workshop, tables, cover);
            if (tried > best)
                best = tried;
            else
                weights[trial / 2] = before;
        }
        step = powf(step, 0.6F);
    }
    for (int row = 0; row < NETWORK_MODULES; row++)
        largest = fmaxf(largest, weights[row]);
    vector_scale(weights, 1 / largest, NETWORK_MODULES);
}
