/* The network matcher's step of `make tables`. */
#include <err.h>
#include <stdlib.h>

#include "core/vector.h"
#include "tools/tables/network_steps.h"

static struct cover_tables learned_covers;
static struct network_tables learned;
const struct cover_tables *const cover_tables = &learned_covers;
const struct network_tables *const network_tables = &learned;

static void learn_mean(const struct folders *folders, struct network_tables *tables,
                       struct cover_tables *covers)
{
    struct batch batch = corpus_batch(folders, "lfw/others", (struct treatment){0});
    float found = 0;
    for (size_t i = 0; i < batch.count; i++)
        found += (float)batch.records[i].found;
    for (int row = 0; row < NETWORK_MODULES; row++) {
        for (size_t i = 0; i < batch.count; i++)
            vector_add(tables->mean[row], 1 / found, batch.records[i].features.modules[row],
                       NETWORK_MODULE_SIZE);
        vector_add(covers->mean, 1, tables->mean[row], NETWORK_MODULE_SIZE);
    }
}

/* From photos of different days and cameras, which is what a look of few samples is made of. */
static float consistency_of(const struct folders *folders)
{
    struct batch batch =
        corpus_batch(folders, "lfw/enrol", (struct treatment){.mirror = MIRROR_SAMPLE});
    float sum = 0, pairs = 0, vectors[2][NETWORK_MODULE_SIZE];
    for (size_t i = 0; i < batch.count; i++) {
        const struct record *one = &batch.records[i];
        network_vector(COVER_BARE, ROLE_SAMPLE, *one->features.modules, vectors[i % 2]);
        if (i > 0 && one[-1].person == one->person && one[-1].found && one->found) {
            sum += vector_dot(vectors[0], vectors[1], NETWORK_MODULE_SIZE);
            pairs++;
        }
    }
    return sum / pairs;
}

void learn_network(const struct folders *folders)
{
    if (!*folders->ar)
        errx(EXIT_FAILURE, "real covers are calibrated on the AR faces: set AR=DIR");
    learn_mean(folders, &learned, &learned_covers);
    learn_covers(folders, &learned_covers);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        learn_weights(folders, &learned, cover);
    learn_whitening(folders, &learned, COVER_BARE, NO_FOLDS);
    learned.consistency = consistency_of(folders);
    learn_thresholds(folders, &learned);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        learn_whitening(folders, &learned, cover, NO_FOLDS);
    save_table(folders, "cover.tables", &learned_covers, sizeof learned_covers);
    save_table(folders, "network.tables", &learned, sizeof learned);
}
