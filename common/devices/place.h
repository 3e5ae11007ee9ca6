/* Where a video node sits in the machine. This reads sysfs and procfs, which wakes no camera. */
#pragma once

#include <sys/types.h>

#include "common/devices/devices.h"
#include "common/devices/emitter.h"

struct place {
    char identity[DEVICE_TEXT_SIZE];
    bool built_in;
    bool virtual; /* no hardware is behind it */
    struct emitter_unit emitter;
};

/* What stands before /dev, /proc and /sys. Empty, except in tests. */
extern const char *place_root;

/* False unless the character device with this number is a V4L2 node. */
bool place_find(dev_t number, struct place *place);

bool place_lid_is_closed(void);
