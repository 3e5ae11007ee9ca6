/* The face sets as the recogniser sees them, as they are and with covers and faults painted on. */
#pragma once

#include "tools/tables/folders.h"
#include "vision/face/recogniser.h"

/* One photo. */
struct record {
    uint32_t person; /* the same number in every batch of a set */
    uint32_t found;  /* a face; if not, the features are zeros */
    struct features features;
};

/* One list under one treatment. */
struct batch {
    size_t count;
    struct record *records;
};

/* Whether the mirror image is added: as for a bare sample, or as for a masked face. */
enum mirror { MIRROR_NONE, MIRROR_SAMPLE, MIRROR_MASKED };

/* What is done to each photo. */
struct treatment {
    enum cover cover; /* painted on */
    bool hidden;      /* with sunglasses as well */
    bool shadowed;    /* about the eyes */
    bool faults;
    enum mirror mirror;
};

/* `name` is as for load_list(). The batch lasts as long as the program. It is cached on disk, and
 * made again if a sample of its photos no longer gives the stored features. After a subtler change
 * to the photos or to lib/vision, `make clean`. */
struct batch corpus_batch(const struct folders *folders, const char *name,
                          struct treatment treatment);
