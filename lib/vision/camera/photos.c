/* camera_from_photos(): picture files played as a camera. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/helper.h"
#include "common/base/memory.h"
#include "vision/camera/camera.h"
#include "vision/image/codec.h"

struct slide {
    int fd; /* -1 once it has been read */
    bool decoded;
    struct image image;
    struct error error;
};

struct slide_show {
    struct camera camera;
    int (*next_photo)(void *context);
    void *context;
    int enough_side;
    struct slide slides[CAMERA_PHOTOS_AT_ONCE];
    int count, shown;
};

static void read_slide(const void *context, int index)
{
    struct slide_show *show = (struct slide_show *)context;
    struct slide *slide = &show->slides[index];
    slide->decoded = image_read(slide->fd, show->enough_side, &slide->image, &slide->error);
    close(slide->fd);
    slide->fd = -1;
}

/* One photo cannot be decoded on two cores, but two can, if they are sure to fit in memory. */
static void take_slides(struct slide_show *show)
{
    _Static_assert(CAMERA_PHOTOS_AT_ONCE == 2, "a photo for each half of the job");
    int modest = 0, fd;
    show->count = show->shown = 0;
    while (show->count < CAMERA_PHOTOS_AT_ONCE && (fd = show->next_photo(show->context)) >= 0) {
        show->slides[show->count++] = (struct slide){.fd = fd};
        modest += image_is_modest(fd);
    }
    if (modest == CAMERA_PHOTOS_AT_ONCE)
        helper_share(read_slide, show);
}

static enum camera_status next_slide(struct camera *camera, double deadline, struct image *frame,
                                     struct error *error)
{
    struct slide_show *show = (struct slide_show *)camera;
    *frame = (struct image){0};
    if (clock_now() >= deadline) {
        error_set(error, "the time ran out");
        return CAMERA_ENDED;
    }
    if (show->shown == show->count)
        take_slides(show);
    if (show->count == 0) {
        error_set(error, "there are no more photos");
        return CAMERA_ENDED;
    }
    struct slide *slide = &show->slides[show->shown];
    if (slide->fd >= 0)
        read_slide(show, show->shown);
    show->shown++;
    *frame = slide->image;
    *error = slide->error;
    return slide->decoded ? CAMERA_OK : CAMERA_BAD_PHOTO;
}

static void close_show(struct camera *camera)
{
    struct slide_show *show = (struct slide_show *)camera;
    for (struct slide *slide = show->slides + show->shown; slide < show->slides + show->count;
         slide++) {
        if (slide->fd >= 0)
            close(slide->fd);
        image_free(&slide->image);
    }
    free(show);
}

struct camera *camera_from_photos(int (*next_photo)(void *context), void *context, int enough_side)
{
    struct slide_show *show = allocate(1, sizeof *show);
    *show = (struct slide_show){.camera = {next_slide, close_show},
                                .next_photo = next_photo,
                                .context = context,
                                .enough_side = enough_side};
    return &show->camera;
}
