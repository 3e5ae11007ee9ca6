/* The populations that the network matcher is calibrated on. */
#pragma once

#include "core/look.h"
#include "tools/tables/corpus.h"

struct population {
    const char *name;
    const char *bare, *masked; /* its lists of probes, where it has them */
    bool one_camera;           /* each person's probes could be frames of one attempt */
};

enum { POPULATION_COUNT = 7 };
extern const struct population populations[POPULATION_COUNT];

struct member {
    size_t listed, count; /* the first samples are those of the enrolment list, the rest probes */
    const struct specimen *samples[LOOK_SAMPLES_MAX];
};

/* The people who have a sample. The caller frees them. */
struct member *population_members(const struct workshop *workshop,
                                  const struct population *population, size_t *count);

enum probes { PROBES_BARE, PROBES_PAINTED, PROBES_REAL_MASKS, PROBES_COUNT };

/* Empty if there are none such to score under that cover. */
struct batch population_probes(const struct workshop *workshop, const struct population *population,
                               enum probes probes, enum cover cover);

/* A growing list of scores. */
struct scores {
    size_t count, room;
    float *values;
};

void scores_add(struct scores *scores, float value);
void scores_sort(struct scores *scores); /* highest first */
