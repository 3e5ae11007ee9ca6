#include "tests/support/fake/webcam.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/support/fake/sensor.h"
#include "tests/support/testing.h"

enum { BUFFER_SIZE = 4 << 20 };

static struct webcam webcams[WEBCAMS_MAX];
static _Atomic size_t webcam_count;

void webcam_send(struct webcam *webcam, struct bytes frame, uint32_t flags)
{
    if (!webcam->streaming || webcam->filled == webcam->queued)
        return;
    struct v4l2_buffer *buffer = &webcam->queue[webcam->filled++];
    buffer->flags = flags;
    buffer->bytesused = (uint32_t)frame.size;
    assert_int_equal(pwrite(webcam->memory, frame.data, frame.size, buffer->index * BUFFER_SIZE),
                     frame.size);
}

struct bytes webcam_pack(const struct webcam *webcam, const struct image *scene)
{
    return pack_frame(scene, webcam->mode.format, webcam->padding, &(uint32_t){0});
}

void webcam_shoot(struct webcam *webcam, const struct image *scene)
{
    struct bytes frame = webcam_pack(webcam, scene);
    webcam_send(webcam, frame, 0);
    free(frame.data);
}

/* Mode number `index` among those of a format. */
static const struct webcam_mode *mode_of(const struct webcam *webcam, uint32_t format,
                                         uint32_t index)
{
    for (const struct webcam_mode *mode = webcam->modes; mode->format; mode++)
        if (mode->format == format && index-- == 0)
            return mode;
    return NULL;
}

static const struct webcam_mode *mode_sized(const struct webcam *webcam, uint32_t format,
                                            uint32_t width, uint32_t height)
{
    const struct webcam_mode *mode = NULL;
    for (uint32_t i = 0; (mode = mode_of(webcam, format, i)); i++)
        if (mode->width == width && mode->height == height)
            break;
    return mode;
}

static int list_format(const struct webcam *webcam, struct v4l2_fmtdesc *offer)
{
    uint32_t index = offer->index;
    for (const struct webcam_mode *mode = webcam->modes; mode->format; mode++)
        if (mode == mode_of(webcam, mode->format, 0) && index-- == 0) {
            offer->pixelformat = mode->format;
            return 0;
        }
    return EINVAL;
}

static int list_size(const struct webcam *webcam, struct v4l2_frmsizeenum *size)
{
    const struct webcam_mode *mode = mode_of(webcam, size->pixel_format, size->index);
    if (!mode)
        return EINVAL;
    size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size->discrete = (struct v4l2_frmsize_discrete){mode->width, mode->height};
    return 0;
}

static int list_interval(const struct webcam *webcam, struct v4l2_frmivalenum *entry)
{
    const struct webcam_mode *mode =
        mode_sized(webcam, entry->pixel_format, entry->width, entry->height);
    if (!mode || entry->index > 0)
        return EINVAL;
    entry->type = V4L2_FRMIVAL_TYPE_DISCRETE;
    entry->discrete = (struct v4l2_fract){1, mode->frames_per_second};
    return 0;
}

static int negotiate(struct webcam *webcam, unsigned long request, struct v4l2_pix_format *picture)
{
    const struct webcam_mode *mode =
        request == VIDIOC_G_FMT
            ? NULL
            : mode_sized(webcam, picture->pixelformat, picture->width, picture->height);
    if (!mode)
        mode = &webcam->mode;
    if (request == VIDIOC_S_FMT) {
        webcam->mode.format = mode->format;
        webcam->mode.width = mode->width;
        webcam->mode.height = mode->height;
    }
    *picture = (struct v4l2_pix_format){
        .width = mode->width,
        .height = mode->height,
        .pixelformat = mode->format,
        .sizeimage = BUFFER_SIZE,
        .quantization = webcam->full_range ? V4L2_QUANTIZATION_FULL_RANGE : 0,
    };
    struct image strip = image_new((int)mode->width, 2, 3);
    if (mode->format != V4L2_PIX_FMT_H264)
        free(pack_frame(&strip, mode->format, webcam->padding, &picture->bytesperline).data);
    image_free(&strip);
    return 0;
}

static int enqueue(struct webcam *webcam, const struct v4l2_buffer *buffer)
{
    for (size_t i = 0; i < webcam->queued; i++)
        assert_int_not_equal(webcam->queue[i].index, buffer->index);
    webcam->queue[webcam->queued++] = *buffer;
    return 0;
}

static int dequeue(struct webcam *webcam, struct v4l2_buffer *buffer)
{
    double wait = webcam->scene_count && webcam->streaming ? sensor_catch_up(webcam) : 0;
    /* The descriptor always polls as ready, so a caller that asks again is made to wait here. */
    if (webcam->filled == 0 && webcam->found_empty)
        usleep((useconds_t)(wait * 1e6));
    webcam->found_empty = webcam->filled == 0;
    if (webcam->filled == 0) {
        if (webcam->upcoming)
            webcam_shoot(webcam, webcam->upcoming);
        webcam->upcoming = NULL;
        return EAGAIN;
    }
    *buffer = webcam->queue[0];
    memmove(webcam->queue, webcam->queue + 1, --webcam->queued * sizeof *webcam->queue);
    webcam->filled--;
    return 0;
}

static void stop(struct webcam *webcam)
{
    webcam->streaming = false;
    webcam->queued = webcam->filled = 0;
}

static void describe(const struct webcam *webcam, struct v4l2_capability *about)
{
    *about = webcam->behind_image_processor
                 ? (struct v4l2_capability){"isys", "ipu7", .device_caps = V4L2_CAP_IO_MC}
                 : (struct v4l2_capability){"uvcvideo", "Webcam", .device_caps = 0};
    about->capabilities = about->device_caps |= V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
}

/* Returns 0 or an errno. */
static int answer(struct webcam *webcam, const struct intercepted *call)
{
    unsigned long request = call->request;
    void *argument = call->argument;
    if (webcam->streaming && kill(webcam->streamer, 0) != 0)
        stop(webcam); /* as when its descriptor was closed */
    if (request == webcam->failing_request && webcam->failures-- > 0)
        return webcam->failure;
    struct v4l2_buffer *buffer = argument;
    struct v4l2_streamparm *parameters = argument;
    switch (request) {
    case VIDIOC_QUERYCAP:
        describe(webcam, argument);
        return 0;
    case VIDIOC_ENUM_FMT:
        return list_format(webcam, argument);
    case VIDIOC_ENUM_FRAMESIZES:
        return list_size(webcam, argument);
    case VIDIOC_ENUM_FRAMEINTERVALS:
        return list_interval(webcam, argument);
    case VIDIOC_G_FMT:
    case VIDIOC_TRY_FMT:
    case VIDIOC_S_FMT:
        return negotiate(webcam, request, &((struct v4l2_format *)argument)->fmt.pix);
    case VIDIOC_G_PARM:
        parameters->parm.capture.timeperframe =
            (struct v4l2_fract){1, webcam->mode.frames_per_second};
        return 0;
    case VIDIOC_S_PARM:
        webcam->mode.frames_per_second = parameters->parm.capture.timeperframe.denominator;
        return 0;
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = WEBCAM_BUFFERS;
        stop(webcam);
        return intercept_give(call, webcam->memory, call->fd) < 0 ? errno : 0; /* to be mapped */
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER_SIZE;
        buffer->m.offset = buffer->index * BUFFER_SIZE;
        return 0;
    case VIDIOC_QBUF:
        return enqueue(webcam, buffer);
    case VIDIOC_DQBUF:
        return dequeue(webcam, buffer);
    case VIDIOC_STREAMON:
        sensor_reset(webcam);
        webcam->streamer = call->pid;
        webcam->streaming = true;
        return 0;
    case VIDIOC_STREAMOFF:
        stop(webcam);
        return 0;
    default:
        return controls_answer(&webcam->controls, call, webcam->streaming);
    }
}

/* libcamera needs udmabuf, which many kernels lack. The memory that it offers serves as it is. */
static int share_memory(const struct intercepted *call)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%u", call->pid,
             ((const struct udmabuf_create *)call->argument)->memfd);
    int memory = open(path, O_RDWR | O_CLOEXEC), theirs = intercept_give(call, memory, -1);
    close(memory);
    return theirs;
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static int dispatch(const struct intercepted *call)
{
    if (call->request == UDMABUF_CREATE)
        return share_memory(call);
    for (struct webcam *webcam = webcams; webcam < webcams + webcam_count; webcam++)
        if (is_same_file(&call->file, &webcam->node) ||
            is_same_file(&call->file, &webcam->memory_file))
            return -answer(webcam, call);
    return -ENOTTY;
}

void webcam_clear_scenes(struct webcam *webcam)
{
    while (webcam->scene_count > 0)
        image_free(&webcam->scenes[--webcam->scene_count]);
}

void webcams_reset(void)
{
    intercept_start(dispatch);
    while (webcam_count > 0) {
        struct webcam *webcam = &webcams[--webcam_count];
        sensor_reset(webcam);
        webcam_clear_scenes(webcam);
        close(webcam->memory);
    }
}

struct webcam *webcam_plug_in(struct webcam model, const char *path)
{
    assert_true(webcam_count < WEBCAMS_MAX);
    if (!model.mode.format)
        model.mode = model.modes[0];
    model.memory = memfd_create("webcam", MFD_CLOEXEC);
    assert_int_equal(ftruncate(model.memory, WEBCAM_BUFFERS * BUFFER_SIZE), 0);
    assert_int_equal(fstat(model.memory, &model.memory_file), 0);
    assert_true(!path || stat(path, &model.node) == 0);
    webcams[webcam_count] = model;
    return &webcams[webcam_count++];
}

int webcam_open(const struct webcam *webcam)
{
    return dup(webcam->memory);
}
