/* What the files of the public interface share. */
#pragma once

#pragma GCC visibility push(default)
#include "wmlrc.h"
#pragma GCC visibility pop

#include "common/base/error.h"
#include "core/sighting.h"

/* A login describes a face in one way to enrol it and in another to check it. Which of the two the
 * caller will do is not known, so it gets both. */
struct wmlrc_face {
    uint8_t extractor[EXTRACTOR_SIZE];
    struct sighting as_probe, as_sample;
};

/* Hands the cause to the caller, who may not want it. Returns NULL. */
void *api_fail(const struct error *cause, struct wmlrc_error *error);
