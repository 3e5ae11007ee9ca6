/* Where a job's frames come from, and whose turn it is to use the camera. */
#pragma once

#include "common/devices/devices.h"
#include "core/model.h"
#include "enrolld/job.h"

enum source_kind { SOURCE_DEVICE, SOURCE_FOLDER, SOURCE_REQUEST };

struct source {
    enum source_kind kind;
    struct device device; /* the identity is set for a folder too */
};

/* The configured camera, or for "auto" each present one that may be chosen, best first.
 * With a `model`, only those on which it has a look. Returns how many; with none, the job is
 * stopped. */
size_t sources_list(struct job *job, const struct model *model, struct source sources[DEVICES_MAX]);

/* The best present camera on which the model, if any, has a look. */
bool source_for_model(struct job *job, const struct model *model, struct source *source);

bool source_suits(const struct source *source, const struct look *look);

/* For messages. */
const char *source_name(const struct job *job, const struct source *source);

/* Waits for other jobs to finish with the camera. Our turn lasts until the process ends. */
bool source_await_turn(struct job *job, double deadline);
