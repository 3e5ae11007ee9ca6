/* A gallery: one person's looks, ready to be compared with probes under a policy. This is the only
 * place where a score meets a threshold. */
#pragma once

#include "core/policy.h"

/* Zero it, set the policy, and add looks, which must outlive it. */
struct gallery {
    struct policy policy;
    size_t count;
    const struct look *looks[LOOKS_MAX];
    struct scorer *scorers[LOOKS_MAX];
};

struct comparison {
    const struct look *look; /* NULL if there was none to compare with */
    struct score score;
    float threshold; /* the policy's, raised for masked samples and for the number of looks */
    bool matches;    /* the score is above it, and the policy allows the cover and the matcher */
};

void gallery_add(struct gallery *gallery, const struct look *look);

/* Leaves it empty, with its policy. */
void gallery_free(struct gallery *gallery);

/* Compares the probe with one of the looks, which must be of the probe's extractor. */
struct comparison gallery_compare(struct gallery *gallery, size_t index, const struct probe *probe);

/* The best comparison with any look of the probe's matcher. */
struct comparison gallery_best(struct gallery *gallery, const struct probe *probe);

/* How far the score gets from its threshold towards a perfect one. Only a match is above 0. */
float comparison_margin(const struct comparison *comparison);

/* Whether the person of another look, of the same extractor, could pass for the gallery's. */
bool gallery_resembles(struct gallery *gallery, const struct look *other);
