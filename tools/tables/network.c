/* The network matcher's step of `make tables`. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "regress/vector.h"
#include "tools/tables/network_steps.h"

static void learn_mean(const struct workshop *workshop, struct network_tables *tables,
                       struct cover_tables *covers)
{
    struct batch batch = corpus_batch(workshop, "lfw/others", (struct treatment){0});
    float found = 0;
    for (size_t i = 0; i < batch.count; i++)
        found += (float)batch.specimens[i].found;
    for (int row = 0; row < NETWORK_MODULES; row++) {
        for (size_t i = 0; i < batch.count; i++)
            vector_add(tables->mean[row], 1 / found, batch.specimens[i].features.modules[row],
                       NETWORK_MODULE_SIZE);
        vector_add(covers->mean, 1, tables->mean[row], NETWORK_MODULE_SIZE);
    }
}

void learn_network(const struct workshop *workshop)
{
    static const float weights[COVER_COUNT][NETWORK_MODULES] = {
        {1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 0.8F, 0.4F, 0.3F, 0.3F}, {1, 1, 0.2F, 0.2F, 1, 1, 1}};
    static struct cover_tables covers;
    static struct network_tables tables;
    learn_mean(workshop, &tables, &covers);
    learn_covers(workshop, &covers);
    memcpy(tables.weights, weights, sizeof weights);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        learn_whitening(workshop, &tables, cover, NO_FOLDS, &tables.whitenings[cover]);
    learn_thresholds(workshop, &covers, &tables);
    workshop_save(workshop, "cover.tables", &covers, sizeof covers);
    workshop_save(workshop, "network.tables", &tables, sizeof tables);
}
