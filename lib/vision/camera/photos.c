/* camera_from_photos(): picture files played as a camera. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "vision/camera/camera.h"
#include "vision/image/codec.h"

struct slide_show {
    struct camera camera;
    int (*next_photo)(void *context);
    void *context;
    int enough_side;
};

static enum camera_status next_slide(struct camera *camera, double deadline, struct image *frame,
                                     struct error *error)
{
    struct slide_show *show = (struct slide_show *)camera;
    *frame = (struct image){0};
    if (clock_now() >= deadline) {
        error_set(error, "the time ran out");
        return CAMERA_ENDED;
    }
    int fd = show->next_photo(show->context);
    if (fd < 0) {
        error_set(error, "there are no more photos");
        return CAMERA_ENDED;
    }
    bool decoded = image_read(fd, show->enough_side, frame, error);
    close(fd);
    return decoded ? CAMERA_OK : CAMERA_BAD_PHOTO;
}

static void close_show(struct camera *camera)
{
    free(camera);
}

struct camera *camera_from_photos(int (*next_photo)(void *context), void *context, int enough_side)
{
    struct slide_show *show = allocate(1, sizeof *show);
    *show = (struct slide_show){{next_slide, close_show}, next_photo, context, enough_side};
    return &show->camera;
}
