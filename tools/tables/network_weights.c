/* The module weights for a cover. A covered module is taken to be a share of the bare one, plus
 * noise. A sample's module is weighted by that share, so that it holds what a probe can show; a
 * probe's by the root of the slope of the bare module on it, so that noise counts for less. The
 * slope itself admits fewer owners, on every set, at the same rate of strangers. */
#include <math.h>

#include "core/vector.h"
#include "tools/tables/network_steps.h"

enum { SIZE = NETWORK_MODULE_SIZE };

struct slopes {
    float of[ROLE_COUNT];
};

static struct slopes slopes_of(const struct folders *folders, const struct network_tables *tables,
                               enum cover cover, int row)
{
    struct batch before = corpus_batch(folders, "lfw/others", (struct treatment){0});
    struct batch after =
        corpus_batch(folders, "lfw/others", (struct treatment){.cover = cover, .faults = true});
    double product = 0, bare_square = 0, covered_square = 0;
    for (size_t i = 0; i < after.count; i++) {
        if (!after.records[i].found)
            continue;
        float bare[SIZE], covered[SIZE];
        for (int k = 0; k < SIZE; k++) {
            bare[k] = before.records[i].features.modules[row][k] - tables->mean[row][k];
            covered[k] = after.records[i].features.modules[row][k] - tables->mean[row][k];
        }
        product += vector_dot(bare, covered, SIZE);
        bare_square += vector_dot(bare, bare, SIZE);
        covered_square += vector_dot(covered, covered, SIZE);
    }
    return (struct slopes){{[ROLE_SAMPLE] = (float)(product / bare_square),
                            [ROLE_PROBE] = (float)sqrt(product / covered_square)}};
}

void learn_weights(const struct folders *folders, struct network_tables *tables, enum cover cover)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        float *weights = tables->weights[cover][role], largest = 0;
        for (int row = 0; row < NETWORK_MODULES; row++) {
            /* The covered photos also have a camera's faults, whose part is divided out. */
            weights[row] = slopes_of(folders, tables, cover, row).of[role] /
                           slopes_of(folders, tables, COVER_BARE, row).of[role];
            largest = fmaxf(largest, weights[row]);
        }
        vector_scale(weights, 1 / largest, NETWORK_MODULES);
    }
}
