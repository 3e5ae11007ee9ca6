/* The parts of learning the network matcher's tables. */
#pragma once

#include "core/network_score.h"
#include "tools/tables/corpus.h"

/* The people are dealt into folds, so that some can be left out of the whitening. */
enum { FOLDS = 4, NO_FOLDS = 0 };

static inline unsigned fold_bit(const struct specimen *specimen)
{
    return 1U << specimen->person % FOLDS;
}

/* Learns all but the mean. */
void learn_covers(const struct workshop *workshop, struct cover_tables *tables);

/* Learns from everyone but those in `left_out`, a set of fold bits. The tables' mean and weights
 * must be ready. */
void learn_whitening(const struct workshop *workshop, const struct network_tables *tables,
                     enum cover cover, unsigned left_out, struct whitening *whitening);

/* Improves the cover's weights from where they are. It leaves that cover's whitening out of date.
 */
void learn_weights(const struct workshop *workshop, struct network_tables *tables,
                   enum cover cover);

/* Sets the thresholds and the floors, and prints what they rest on. */
void learn_thresholds(const struct workshop *workshop, const struct cover_tables *covers,
                      struct network_tables *tables);
