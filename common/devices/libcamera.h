/* Cameras behind an image processor. Only libcamera can run one, and it needs threads and files, so
 * it lives in an optional helper program and not in the sealed worker. */
#pragma once

#include <sys/types.h>

#include "common/devices/devices.h"

#define LIBCAMERA_PROGRAM "wmlrc-libcamera"
#define LIBCAMERA_ADVICE "install wmlrc-libcamera, as docs/cameras.md describes"

/* A camera's path and its identity are both this prefix and libcamera's id. */
#define LIBCAMERA_PREFIX "libcamera:"

/* The helper's end of its socket. */
enum { LIBCAMERA_SOCKET = 3 };

/* What the helper sends when it is started without a camera. */
struct libcamera_listing {
    char ids[DEVICES_MAX][DEVICE_TEXT_SIZE]; /* the unused ones are empty */
    struct error error;                      /* why there are none */
};

bool libcamera_is_named(const char *path);

/* Describes the camera at `path` without asking whether it exists. Fails without the helper. */
bool libcamera_describe(const char *path, struct device *device, struct error *error);

/* Asks the helper, and returns how many of its cameras were stored. With none, says why. */
size_t libcamera_list(struct device *devices, size_t room, struct error *error);

/* Starts the helper on a camera, without privileges. Returns a socket for camera_from_feed(), or
 * -1. The helper ends when that socket is closed or we die. The caller reaps `pid`. */
int libcamera_start(const struct device *device, pid_t *pid, struct error *error);
