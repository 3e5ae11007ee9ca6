/* The network matcher's step of `make tables`. */
#include "core/vector.h"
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

/* From photos of different days and cameras, which is what a look of few samples is made of. */
static float consistency_of(const struct workshop *workshop, const struct network_tables *tables)
{
    struct batch batch = corpus_batch(workshop, "lfw/enrol", (struct treatment){.sample = true});
    float sum = 0, pairs = 0, vectors[2][NETWORK_MODULE_SIZE];
    for (size_t i = 0; i < batch.count; i++) {
        const struct specimen *one = &batch.specimens[i];
        network_vector(tables, COVER_BARE, ROLE_SAMPLE, *one->features.modules, vectors[i % 2]);
        if (i > 0 && one[-1].person == one->person && one[-1].found && one->found) {
            sum += vector_dot(vectors[0], vectors[1], NETWORK_MODULE_SIZE);
            pairs++;
        }
    }
    return sum / pairs;
}

void learn_network(const struct workshop *workshop)
{
    static struct cover_tables covers;
    static struct network_tables tables;
    learn_mean(workshop, &tables, &covers);
    learn_covers(workshop, &covers);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        learn_weights(workshop, &tables, cover);
        learn_whitening(workshop, &tables, cover, NO_FOLDS, &tables.whitenings[cover]);
    }
    tables.consistency = consistency_of(workshop, &tables);
    learn_thresholds(workshop, &covers, &tables);
    workshop_save(workshop, "cover.tables", &covers, sizeof covers);
    workshop_save(workshop, "network.tables", &tables, sizeof tables);
}
