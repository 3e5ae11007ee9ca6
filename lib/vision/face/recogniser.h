/* What MobileFaceNet makes of an aligned face, and what that says of its cover. */
#pragma once

#include "core/sighting.h"
#include "vision/image/image.h"
#include "vision/net/net.h"

enum { MAP_CHANNELS = 64, BAND_VALUES = NETWORK_MODULES * MAP_CHANNELS };

/* No table has touched these. */
struct features {
    float modules[NETWORK_MODULES][NETWORK_MODULE_SIZE];
    float bands[BAND_VALUES]; /* each row of the last map, averaged over its inner columns */
};

/* The cover classifier's classes are the covers, and then a mask and sunglasses together. */
enum { CLASS_HIDDEN = COVER_COUNT, CLASS_COUNT };

/* tables/cover.tables */
struct cover_tables {
    float weights[CLASS_COUNT][BAND_VALUES], biases[CLASS_COUNT];
    float mean[NETWORK_MODULE_SIZE]; /* of the summed modules */
};

/* cover_tables.c defines it, except in the program that learns the tables. */
extern const struct cover_tables *const cover_tables;

struct reading {
    enum cover cover;
    enum sight sight;
    float strength; /* how far from the mean face: small for whatever is hardly a face */
};

/* False if the weights are of some other network. */
bool recogniser_run(struct net *recogniser, const struct image *aligned, struct features *features);

/* Makes the modules the mean of the face's and its mirror image's, which suits a sample better.
 * A login has no time for it. */
void recogniser_add_mirror(struct net *recogniser, const struct image *aligned,
                           struct features *features);

struct reading recogniser_read(const struct features *features);
