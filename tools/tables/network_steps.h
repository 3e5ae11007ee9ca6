/* The parts of learning the network matcher's tables. `tables` are those that the core is using. */
#pragma once

#include "core/tables.h"
#include "tools/tables/corpus.h"

/* The people are dealt into folds, so that some can be left out of the whitening. */
enum { FOLDS = 4, NO_FOLDS = 0 };

static inline unsigned fold_bit(const struct record *record)
{
    return 1U << record->person % FOLDS;
}

/* Learns all but the mean. */
void learn_covers(const struct folders *folders, struct cover_tables *tables);

/* Learns from everyone but those in `left_out`, a set of fold bits. The tables' mean and weights
 * must be ready. */
void learn_whitening(const struct folders *folders, struct network_tables *tables, enum cover cover,
                     unsigned left_out);

/* This leaves the cover's whitening out of date. */
void learn_weights(const struct folders *folders, struct network_tables *tables, enum cover cover);

/* Prints what the thresholds rest on. This leaves every whitening out of date. */
void learn_thresholds(const struct folders *folders, struct network_tables *tables);
