/* A source of frames: a V4L2 device, the libcamera helper, or photos played as a camera. */
#pragma once

#include "common/base/error.h"
#include "core/look.h"
#include "vision/image/image.h"

enum camera_status {
    CAMERA_OK,
    CAMERA_ENDED,     /* the photos ran out, or the deadline came */
    CAMERA_BAD_PHOTO, /* this photo cannot be read; the next may be */
    CAMERA_BUSY,
    CAMERA_FAILED,
    CAMERA_STATUS_COUNT
};

enum { CAMERA_MODES_MAX = 8, CAMERA_PHOTOS_AT_ONCE = 2 };

struct camera_modes {
    struct camera_mode in_use;
    uint32_t count;
    struct camera_mode candidates[CAMERA_MODES_MAX]; /* best first */
};

/* Every status but CAMERA_OK comes with an error, which does not name the device. */
struct camera {
    /* The newest frame, which the caller frees. */
    enum camera_status (*next)(struct camera *camera, double deadline, struct image *frame,
                               struct error *error);
    void (*close)(struct camera *camera);
};

/* Takes over the non-blocking `fd`, sets the mode and starts the stream, without waiting for a
 * frame. `modes->in_use` goes in as the mode wanted; if the device does not offer it, as when it is
 * all zeros, it becomes the best candidate. The candidates are listed even if the stream then
 * fails. After this returns the camera opens no file, so a sandbox can be sealed: it needs only
 * poll() and, on `fd`, the ioctls DQBUF, QBUF, QUERYBUF, STREAMOFF and STREAMON. */
enum camera_status camera_from_device(int fd, struct camera_modes *modes, struct camera **camera,
                                      struct error *error);

/* Takes over a socket to a helper that speaks the protocol of feed.h. */
struct camera *camera_from_feed(int socket);

/* Each frame is read from the descriptor that `next_photo` returns, which is then closed.
 * It returns -1 when it has no more. Up to CAMERA_PHOTOS_AT_ONCE are taken together, once all
 * before them have been shown. `enough_side` is as for image_decode(). */
struct camera *camera_from_photos(int (*next_photo)(void *context), void *context, int enough_side);
