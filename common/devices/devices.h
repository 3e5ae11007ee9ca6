/* Which cameras there are. This reads no frames and needs no libv4l2, so the privileged side may
 * call it. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

enum { DEVICE_TEXT_SIZE = 128, DEVICES_MAX = 32 };

struct device {
    char path[DEVICE_TEXT_SIZE];     /* /dev/videoN, which may change between boots */
    char identity[DEVICE_TEXT_SIZE]; /* USB ids, serial or port, and interface, which do not */
    char name[DEVICE_TEXT_SIZE];
    char formats[DEVICE_TEXT_SIZE]; /* "MJPG YUYV" */
    bool infrared;                  /* it offers only grey formats */
    bool loopback;                  /* any user could feed it */
    bool behind_closed_lid;
};

/* The nodes that capture video, infrared ones first and loopback ones last. Returns their number.
 */
size_t devices_list(struct device devices[DEVICES_MAX]);

/* The same, but only cameras whose identity is `wanted`. The others are not opened, so not woken.
 */
size_t devices_list_some(bool (*wanted)(const char *identity, const void *context),
                         const void *context, struct device devices[DEVICES_MAX]);

/* Describes the node at `path`, which may be a link. Fails if it does not capture video. */
bool device_describe(const char *path, struct device *device, struct error *error);

/* A descriptor for camera_from_device(), or -1. Fails if the node has become another camera. */
int device_open(const struct device *device, struct error *error);
