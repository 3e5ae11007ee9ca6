/* The whitening, from a background that is balanced across populations and cameras. News photos
 * alone would leave the strangers of every other population scoring higher. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "eval/papers/matrix.h"
#include "tools/tables/network_steps.h"

enum { SIZE = NETWORK_MODULE_SIZE };

static const struct {
    const char *list;
    struct treatment treatment;
    double share;
} background[] = {
    {"lfw/others", {0}, 1},
    {"lfw/others", {.faults = true}, 1},
    {"rmfrd/enrol", {.mirror = MIRROR_SAMPLE}, 1.08},
    {"rmfrd/probe-bare", {0}, 0.72},
    {"rmfrd/probe-mask", {.mirror = MIRROR_MASKED}, 1.2},
    {"faces94/enrol", {.mirror = MIRROR_SAMPLE}, 0.5},
    {"orl/enrol", {.mirror = MIRROR_SAMPLE}, 0.5},
};

/* What painting a cover on a face changes says nothing of who it is, so those directions shrink
 * too. */
static const double cover_change_share = 15;

/* With `before`, a batch of the same photos, of each vector's difference from its twin there. */
static void add_moments(struct matrix sum, enum cover cover, struct batch batch,
                        const struct batch *before, unsigned left_out, double share)
{
    struct matrix vectors = matrix_new((int)batch.count, SIZE);
    int count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const struct record *record = &batch.records[i];
        if (!record->found || fold_bit(record) & left_out)
            continue;
        float vector[SIZE], twin[SIZE] = {0};
        network_weigh(cover, before ? ROLE_PROBE : ROLE_SAMPLE, *record->features.modules, vector);
        if (before)
            network_weigh(cover, ROLE_SAMPLE, *before->records[i].features.modules, twin);
        for (int k = 0; k < SIZE; k++)
            matrix_row(vectors, count)[k] = vector[k] - twin[k];
        count++;
    }
    struct matrix moments = matrix_moments(vectors, vectors);
    for (int k = 0; k < SIZE * SIZE; k++)
        sum.values[k] += share / count * moments.values[k];
    matrix_free(&moments);
    matrix_free(&vectors);
}

void learn_whitening(const struct folders *folders, struct network_tables *tables, enum cover cover,
                     unsigned left_out)
{
    struct whitening *whitening = &tables->whitenings[cover];
    struct matrix moments = matrix_new(SIZE, SIZE);
    for (size_t i = 0; i < COUNT_OF(background); i++) {
        bool ever_scored = strcmp(background[i].list, "lfw/others") != 0;
        add_moments(moments, cover,
                    corpus_batch(folders, background[i].list, background[i].treatment), NULL,
                    ever_scored ? left_out : NO_FOLDS, background[i].share);
    }
    if (cover != COVER_BARE) {
        struct batch bare = corpus_batch(folders, "lfw/others", (struct treatment){0});
        struct treatment covered = {.cover = cover, .faults = true};
        add_moments(moments, cover, corpus_batch(folders, "lfw/others", covered), &bare, NO_FOLDS,
                    cover_change_share);
    }
    double variances[SIZE], mean = 0;
    if (!matrix_eigen(moments, variances))
        errx(EXIT_FAILURE, "the background has no eigenvectors");
    for (int k = 0; k < SIZE; k++)
        mean += variances[k] / SIZE;
    double level = variances[SIZE - 1 - WHITENING_RANK] + mean;
    for (int rank = 0; rank < WHITENING_RANK; rank++) {
        int row = SIZE - 1 - rank;
        whitening->shrinks[rank] = (float)(1 - sqrt(level / (variances[row] + mean)));
        for (int k = 0; k < SIZE; k++)
            whitening->directions[rank][k] =
                (int16_t)lrint(INT16_MAX * matrix_row(moments, row)[k]);
    }
    matrix_free(&moments);
}
