/* A user's model, and its bytes on disk. docs/architecture.md gives the format. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "core/look.h"

enum { MODEL_USER_SIZE = 256 };

struct model {
    uint32_t uid;
    char user[MODEL_USER_SIZE];
    uint32_t look_count;
    struct look looks[LOOKS_MAX];
};

enum { MODEL_BYTES_MAX = sizeof(struct model) + 4096 };

/* In the newest format. The caller frees the result. */
void *model_encode(const struct model *model, size_t *size);

/* Reads any released format. The bytes are untrusted; after a failure the model has no looks. */
bool model_decode(const void *bytes, size_t size, struct model *model, struct error *error);

/* The look with that label, or NULL. */
struct look *model_find(struct model *model, const char *label);

/* Takes out one of its looks. Later ones move up. */
void model_remove(struct model *model, struct look *look);
