/* What scoring needs of a matcher. match.c has the table of them. */
#pragma once

#include "core/match.h"

struct method {
    size_t samples_max;

    /* Fills the probe's values, which start as zeros. Its matcher and cover are set. */
    void (*prepare)(struct probe *probe, const struct sighting *sighting);

    /* `state` is whatever open() made of the look, which has a sample at least and outlives it. A
     * score that is not finite counts as the lowest. */
    void *(*open)(const struct look *look);
    void (*close)(void *state);
    struct score (*score)(void *state, const struct probe *probe);

    float (*threshold)(enum level level, enum cover cover);

    /* The rise in a threshold that divides false accepts by e. NULL if the thresholds already allow
     * for LOOKS_MAX looks. */
    float (*tail)(void);

    /* For enrolment, in scores of a bare face against a look of one sample: two groups of photos
     * are of one person if they average more than `same_person`, and a frame that reaches
     * `same_view` adds nothing. */
    float same_person, same_view;
};

extern const struct method network_method, pixel_method;

const struct method *method_of(enum matcher matcher);
