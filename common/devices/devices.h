/* Which cameras there are. This reads no frames and needs no libv4l2, so the privileged side may
 * call it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

enum { DEVICE_TEXT_SIZE = 128, DEVICES_MAX = 32 };

struct device {
    char path[DEVICE_TEXT_SIZE];     /* /dev/videoN, which may change between boots */
    char identity[DEVICE_TEXT_SIZE]; /* USB ids, serial or port, and interface, which do not */
    char name[DEVICE_TEXT_SIZE];
    char formats[DEVICE_TEXT_SIZE]; /* "MJPG YUYV" */
    bool infrared;                  /* it offers only grey formats */
    bool loopback;                  /* any user could feed it */
    bool libcamera;                 /* it is no node: see libcamera.h */
    bool behind_closed_lid;
    uint8_t emitter_unit; /* for emitter_query(), or 0 if no control can light this node's frames */
};

/* The nodes that capture video and the cameras behind an image processor, infrared ones first and
 * loopback ones last. Returns their number. */
size_t devices_list(struct device devices[DEVICES_MAX]);

/* Only the nodes whose identity is `wanted`. The others are not opened, so not woken. */
size_t devices_list_some(bool (*wanted)(const char *identity, const void *context),
                         const void *context, struct device devices[DEVICES_MAX]);

/* True if the machine has an image processor and devices_list() has none of its cameras. `why` then
 * says what it is and what to do. */
bool devices_miss_image_processor(const struct device *devices, size_t count, struct error *why);

/* Describes the node at `path`, which may be a link, or libcamera's camera of that name. Fails if
 * it does not capture video. */
bool device_describe(const char *path, struct device *device, struct error *error);

/* A descriptor for camera_from_device(), or -1. Fails if the node has become another camera. */
int device_open(const struct device *device, struct error *error);

/* Whether the camera reports a closed privacy switch or shutter. Some know only while streaming. */
bool device_is_shuttered(const struct device *device);
