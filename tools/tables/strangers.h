/* Strangers' scores in the sets that the network matcher is calibrated on. gt, mfr2 and lfw are not
 * among them: those are kept to test the thresholds. */
#pragma once

#include "tools/tables/network_steps.h"
#include "tools/tables/scores.h"

struct calibration_set {
    const char *name;
    const char *probes[COVER_COUNT]; /* its lists: bare, and in real covers where it has them */
    bool one_camera;                 /* each person's probes could be frames of one attempt */
};

enum { SET_COUNT = 5 };
extern const struct calibration_set calibration_sets[SET_COUNT];

enum probe_kind { PROBES_BARE, PROBES_PAINTED, PROBES_REAL, PROBE_KINDS };
enum { LOOK_SIZES = 4 }; /* from one sample to all that there are */

/* What a threshold is for. */
struct condition {
    enum cover cover;
    bool masked_samples;
};

/* Of one set, one kind of probe and one size of look. */
struct comparisons {
    struct scores frames, attempts;
};

struct strangers {
    struct comparisons of[SET_COUNT][PROBE_KINDS][LOOK_SIZES];
};

/* Scores each pair of people under a whitening that has seen neither. */
struct strangers strangers_score(const struct folders *folders, struct network_tables *tables,
                                 struct condition condition);
void strangers_free(struct strangers *strangers);
