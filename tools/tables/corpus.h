/* The face sets as the recogniser sees them, as they are and with covers and faults painted on. */
#pragma once

#include "tools/tables/workshop.h"
#include "vision/face/recogniser.h"

struct specimen {
    uint32_t person; /* the same number in every batch of a set */
    uint32_t found;  /* a face; if not, the features are zeros */
    struct features features;
};

/* One list under one treatment. */
struct batch {
    size_t count;
    struct specimen *specimens;
};

struct treatment {
    enum cover cover;
    bool hidden; /* with sunglasses as well */
    bool faults;
    bool sample; /* described as for enrolment */
};

/* `name` is as for workshop_list(). The batch lasts as long as the program. It is cached on disk,
 * and mk/tables.mk empties that cache when the code that makes batches changes. */
struct batch corpus_batch(const struct workshop *workshop, const char *name,
                          struct treatment treatment);
