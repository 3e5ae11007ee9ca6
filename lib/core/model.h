/* A user's model, and its bytes on disk. docs/architecture.md gives the format. */
#pragma once

#include "common/base/error.h"
#include "common/wire/wire.h"
#include "core/look.h"

struct model {
    uint32_t uid;
    char user[WIRE_NAME_SIZE];
    uint32_t look_count;
    struct look looks[LOOKS_MAX];
};

enum { MODEL_BYTES_MAX = sizeof(struct model) + 4096 };

/* The caller frees the result. */
void *model_encode(const struct model *model, size_t *size);

bool model_decode(const void *bytes, size_t size, struct model *model, struct error *error);

/* The look with that label, or NULL. */
struct look *model_find(struct model *model, const char *label);
