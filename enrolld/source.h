/* Where a job's frames come from, and whose turn it is to use the camera. */
#pragma once

#include "common/devices/devices.h"
#include "enrolld/job.h"

enum source_kind { SOURCE_DEVICE, SOURCE_FOLDER, SOURCE_REQUEST };

struct source {
    enum source_kind kind;
    struct device device;    /* the identity is set for a folder too */
    struct camera_mode mode; /* to ask for */
};

struct sources {
    size_t count;
    struct source all[DEVICES_MAX]; /* best first */
};

/* The configured camera, or for "auto" each present one that may be chosen. With a `model`, only
 * those on which it has a look, in that look's mode. OUTCOME_NO_CAMERA if there is none. */
enum outcome sources_find(const struct settings *settings, const struct model *model,
                          struct sources *sources, struct error *error);

/* Whether the camera with this identity is among them. */
bool sources_include(const struct sources *sources, const char *camera);

/* For messages. */
const char *source_name(const struct job *job, const struct source *source);

/* Waits for other jobs to finish with the camera. Our turn lasts until the process ends,
 * or source_end_turn(). */
enum outcome source_await_turn(const struct job *job, double deadline, struct error *error);

/* Waits until our captures have let go of the camera, and lets other jobs have it. */
void source_end_turn(void);
