/* camera_from_feed(): frames from a helper process. */
#include "vision/camera/feed.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/wire/packet.h"
#include "vision/camera/camera.h"
#include "vision/image/codec.h"

struct feed {
    struct camera camera;
    int socket;
};

static enum camera_status next_frame(struct camera *camera, double deadline, struct image *frame,
                                     struct error *error)
{
    int socket = ((struct feed *)camera)->socket;
    *frame = (struct image){0};
    struct feed_reply reply = {0};
    struct descriptors passed = {0};
    size_t size = packet_send(socket, "", 1, NULL, deadline)
                      ? packet_receive(socket, &reply, sizeof reply, &passed, deadline)
                      : 0;
    enum camera_status status = CAMERA_FAILED;
    if (size == 0 && errno == ETIMEDOUT) {
        error_set(error, "the camera sent no frame in time");
        status = CAMERA_ENDED;
    } else if (size != sizeof reply) {
        error_set(error,
                  "the libcamera helper died; check that `cam --capture` works on this camera");
    } else if (reply.status != CAMERA_OK || passed.count != 1) {
        error_set(error, "%.*s", ERROR_SIZE - 1, reply.error.text);
        status = reply.status == CAMERA_BUSY ? CAMERA_BUSY : CAMERA_FAILED;
    } else if (image_read(passed.fds[0], IMAGE_FRAME_SIDE, frame, error)) {
        status = CAMERA_OK;
    }
    descriptors_close(&passed);
    return status;
}

static void close_feed(struct camera *camera)
{
    close(((struct feed *)camera)->socket);
    free(camera);
}

struct camera *camera_from_feed(int socket)
{
    struct feed *feed = allocate(1, sizeof *feed);
    *feed = (struct feed){{.next = next_frame, .close = close_feed}, socket};
    return &feed->camera;
}
