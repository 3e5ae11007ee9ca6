/* What `wmlrc eval identify` prints and draws. */
#pragma once

#include "eval/identify/request.h"

/* One method on one probe list at one percentage. */
struct rate {
    size_t correct, faceless, probes;
    double seconds; /* of processor time */
};

/* For each method, the probe lists in turn, and within each the percentages. */
struct rates {
    struct rate of[IDENTIFIER_COUNT][PROBE_LISTS_MAX * PERCENTS_MAX];
};

void report_table(const struct identify_request *request, const struct rates *rates);
void report_json(const struct identify_request *request, const struct rates *rates);

/* Adds a row to `picture`, which may start zeroed: the face, then the explanation's two images. */
void report_draw(struct image *picture, const struct image *face,
                 const struct explanation *explanation);
