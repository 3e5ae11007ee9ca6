/* What someone who enrols from a camera is shown: how far they are, and what to do next. */
#pragma once

#include "common/wire/wire.h"

/* Zero it, and set the first two members. */
struct guide {
    bool live; /* draw the preview; otherwise print a line whenever something changes */
    bool masked;
    const char *hint; /* the last one shown */
    uint32_t samples;
};

/* A frame of the sampling, or of the practice nod after it. */
void guide_show(struct guide *guide, const struct frame_event *frame);
