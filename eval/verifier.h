/* Tries every probe against every enrolled person, a frame at a time, through the code that a login
 * runs, less the photo check, the nod and enrolment's demands. */
#pragma once

#include "common/settings/settings.h"
#include "eval/list.h"
#include "eval/outcomes.h"

struct verifier_task {
    const struct settings *settings;
    enum matcher matcher;
    const struct list *enrolled, *probes;
    enum cover painted; /* on each probe; this needs the networks, whatever the matcher */
    FILE *scores;       /* if not NULL, gets a header and a line for every comparison */
};

struct verification {
    struct outcomes outcomes; /* of usable probes against looks */
    /* Of all comparisons: without a usable probe or a look, one counts as refused. */
    struct proportion accepted[CLAIMANT_COUNT];
    size_t sights[SIGHT_COUNT]; /* of the probes */
    size_t unusable_samples, people_without_look, looks_with_masked;
    size_t masked_unlike; /* photos that `add --mask` would not take for the look's person */
};

bool verifier_run(const struct verifier_task *task, struct verification *verification,
                  struct error *error);
