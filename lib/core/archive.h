/* An archive: many users' models in one file, for `wmlrc export` and `import`. docs/architecture.md
 * gives the format. It is written and read a model at a time, so its size costs no memory. */
#pragma once

#include <stdio.h>

#include "core/model.h"

enum { ARCHIVE_MODELS_MAX = 1000000 };

/* Zero it and set the file, which stays the caller's. */
struct archive {
    FILE *file;
    uint32_t count;    /* of the models so far */
    uint64_t checksum; /* of all the bytes so far */
};

/* Write errors are left in the file, and archive_finish() reports them. */
void archive_start(struct archive *archive);
void archive_add(struct archive *archive, const struct model *model, bool paused);
bool archive_finish(struct archive *archive, struct error *error);

/* The file is untrusted. Only the last archive_next() shows that it is whole, so read it through
 * once before acting on it. That call succeeds and leaves the model with no looks. */
bool archive_open(struct archive *archive, struct error *error);
bool archive_next(struct archive *archive, struct model *model, bool *paused, struct error *error);
