/* When to switch an infrared camera's emitter. The camera starts as it was found. If its frames
 * stay dark, and it advertises the control of emitter.h, it is started again in the other mode. */
#pragma once

#include "common/devices/devices.h"
#include "vision/camera/picture.h"

/* Zero it for a new capture. */
struct lighting {
    bool settled;  /* the mode will not change again */
    bool switched; /* the camera is to run in the other mode */
    bool was_on;
    double dark_since;
    unsigned dark_frames;
    int restore; /* unless 0, a descriptor to close, which puts the control back */
};

enum lighting_step {
    LIGHTING_USE,     /* this frame */
    LIGHTING_WAIT,    /* for the next: no sighting may precede a restart */
    LIGHTING_RESTART, /* the camera */
};

enum lighting_step lighting_judge(struct lighting *lighting, const struct device *device,
                                  enum picture picture);

/* Call these before the stream on `fd` starts, and after its worker has been killed. */
bool lighting_begin(struct lighting *lighting, const struct device *device, int fd,
                    struct error *error);
void lighting_end(struct lighting *lighting);

/* What to do about a camera whose frames are dark. */
const char *lighting_advice(const struct device *device);
