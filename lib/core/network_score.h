/* The network matcher's score: weighted module linear regression on a network's modules. */
#pragma once

#include "core/match.h"

enum { WHITENING_RANK = 64 };

/* Under a cover, the covered probe and the bare samples have weights of their own. */
enum role { ROLE_SAMPLE, ROLE_PROBE, ROLE_COUNT };

/* The directions in which faces in general vary most: by camera, light, age and ancestry as much as
 * by person. Shrinking them keeps strangers who share those from scoring high. */
struct whitening {
    float shrinks[WHITENING_RANK];                           /* the share of each to take away */
    int16_t directions[WHITENING_RANK][NETWORK_MODULE_SIZE]; /* of length INT16_MAX */
};

/* tables/network.tables */
struct network_tables {
    float mean[NETWORK_MODULES][NETWORK_MODULE_SIZE];
    float weights[COVER_COUNT][ROLE_COUNT][NETWORK_MODULES];
    struct whitening whitenings[COVER_COUNT];
    float consistency; /* the mean cosine between a person's photos from different days */
    float thresholds[LEVEL_COUNT][COVER_COUNT];
    float masked_surcharge;   /* on a mask's threshold, for a look that has masked samples */
    float same_person_masked; /* what a masked sample must score against the bare ones */
    float tail;               /* the rise in a threshold that divides false accepts by e */
};

/* Sums the centred modules with the cover's weights into a unit vector of NETWORK_MODULE_SIZE. */
void network_weigh(enum cover cover, enum role role, const float *modules, float *vector);

/* The same, then whitened, and again of unit length. */
void network_vector(enum cover cover, enum role role, const float *modules, float *vector);
