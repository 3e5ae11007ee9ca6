#include "tests/support/fake/webcam.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum { BUFFERS = 4, BUFFER_SIZE = 4 << 20 };

struct webcam webcam;

/* Buffers in the order of their queueing; the first `filled` of them hold frames. */
static struct v4l2_buffer queue[BUFFERS];
static size_t queued, filled;
static int memory = -1;

int webcam_plug_in(struct webcam model)
{
    webcam = model;
    if (!webcam.mode.format)
        webcam.mode = webcam.modes[0];
    queued = filled = 0;
    if (memory >= 0)
        close(memory);
    memory = memfd_create("webcam", MFD_CLOEXEC);
    assert_int_equal(ftruncate(memory, BUFFERS * BUFFER_SIZE), 0);
    return dup(memory);
}

void webcam_send(struct bytes frame, uint32_t flags)
{
    if (!webcam.streaming || filled == queued)
        return;
    struct v4l2_buffer *buffer = &queue[filled++];
    buffer->flags = flags;
    buffer->bytesused = (uint32_t)frame.size;
    assert_int_equal(pwrite(memory, frame.data, frame.size, buffer->index * BUFFER_SIZE),
                     frame.size);
}

struct bytes webcam_pack(const struct image *scene)
{
    return pack_frame(scene, webcam.mode.format, webcam.padding, &(uint32_t){0});
}

void webcam_shoot(const struct image *scene)
{
    struct bytes frame = webcam_pack(scene);
    webcam_send(frame, 0);
    free(frame.data);
}

/* Mode number `index` among those of a format. */
static const struct webcam_mode *mode_of(uint32_t format, uint32_t index)
{
    for (const struct webcam_mode *mode = webcam.modes; mode->format; mode++)
        if (mode->format == format && index-- == 0)
            return mode;
    return NULL;
}

static const struct webcam_mode *mode_sized(uint32_t format, uint32_t width, uint32_t height)
{
    const struct webcam_mode *mode = NULL;
    for (uint32_t i = 0; (mode = mode_of(format, i)); i++)
        if (mode->width == width && mode->height == height)
            break;
    return mode;
}

static int list_format(struct v4l2_fmtdesc *offer)
{
    uint32_t index = offer->index;
    for (const struct webcam_mode *mode = webcam.modes; mode->format; mode++)
        if (mode == mode_of(mode->format, 0) && index-- == 0) {
            offer->pixelformat = mode->format;
            return 0;
        }
    return EINVAL;
}

static int list_size(struct v4l2_frmsizeenum *size)
{
    const struct webcam_mode *mode = mode_of(size->pixel_format, size->index);
    if (!mode)
        return EINVAL;
    size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size->discrete = (struct v4l2_frmsize_discrete){mode->width, mode->height};
    return 0;
}

static int list_interval(struct v4l2_frmivalenum *entry)
{
    const struct webcam_mode *mode = mode_sized(entry->pixel_format, entry->width, entry->height);
    if (!mode || entry->index > 0)
        return EINVAL;
    entry->type = V4L2_FRMIVAL_TYPE_DISCRETE;
    entry->discrete = (struct v4l2_fract){1, mode->frames_per_second};
    return 0;
}

static int negotiate(unsigned long request, struct v4l2_pix_format *picture)
{
    const struct webcam_mode *mode =
        request == VIDIOC_G_FMT ? NULL
                                : mode_sized(picture->pixelformat, picture->width, picture->height);
    if (!mode)
        mode = &webcam.mode;
    if (request == VIDIOC_S_FMT) {
        webcam.mode.format = mode->format;
        webcam.mode.width = mode->width;
        webcam.mode.height = mode->height;
    }
    *picture = (struct v4l2_pix_format){
        .width = mode->width,
        .height = mode->height,
        .pixelformat = mode->format,
        .sizeimage = BUFFER_SIZE,
        .quantization = webcam.full_range ? V4L2_QUANTIZATION_FULL_RANGE : 0,
    };
    struct image strip = image_new((int)mode->width, 2, 3);
    if (mode->format != V4L2_PIX_FMT_H264)
        free(pack_frame(&strip, mode->format, webcam.padding, &picture->bytesperline).data);
    image_free(&strip);
    return 0;
}

static int enqueue(const struct v4l2_buffer *buffer)
{
    for (size_t i = 0; i < queued; i++)
        assert_int_not_equal(queue[i].index, buffer->index);
    queue[queued++] = *buffer;
    return 0;
}

static int dequeue(struct v4l2_buffer *buffer)
{
    if (filled == 0) {
        if (webcam.upcoming)
            webcam_shoot(webcam.upcoming);
        webcam.upcoming = NULL;
        return EAGAIN;
    }
    *buffer = queue[0];
    memmove(queue, queue + 1, --queued * sizeof *queue);
    filled--;
    return 0;
}

/* Returns 0 or an errno. */
static int answer(unsigned long request, void *argument)
{
    if (request == webcam.failing_request && webcam.failures-- > 0)
        return webcam.failure;
    struct v4l2_buffer *buffer = argument;
    struct v4l2_streamparm *parameters = argument;
    switch (request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument = (struct v4l2_capability){
            .driver = "uvcvideo", .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_ENUM_FMT:
        return list_format(argument);
    case VIDIOC_ENUM_FRAMESIZES:
        return list_size(argument);
    case VIDIOC_ENUM_FRAMEINTERVALS:
        return list_interval(argument);
    case VIDIOC_G_FMT:
    case VIDIOC_TRY_FMT:
    case VIDIOC_S_FMT:
        return negotiate(request, &((struct v4l2_format *)argument)->fmt.pix);
    case VIDIOC_G_PARM:
        parameters->parm.capture.timeperframe =
            (struct v4l2_fract){1, webcam.mode.frames_per_second};
        return 0;
    case VIDIOC_S_PARM:
        webcam.mode.frames_per_second = parameters->parm.capture.timeperframe.denominator;
        return 0;
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = BUFFERS;
        return 0;
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER_SIZE;
        buffer->m.offset = buffer->index * BUFFER_SIZE;
        return 0;
    case VIDIOC_QBUF:
        return enqueue(buffer);
    case VIDIOC_DQBUF:
        return dequeue(buffer);
    case VIDIOC_STREAMON:
        webcam.streaming = true;
        return 0;
    case VIDIOC_STREAMOFF:
        webcam.streaming = false;
        queued = filled = 0;
        return 0;
    default:
        webcam.unexpected_requests++;
        return ENOTTY;
    }
}

/* Like the real one, it reads six arguments whatever it was given. */
__attribute__((visibility("default"), no_sanitize_address)) long syscall(long sysno, ...)
{
    va_list list;
    va_start(list, sysno);
    void *words[6];
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(list, void *);
    va_end(list);
    if (sysno == SYS_ioctl) {
        errno = answer((uint32_t)(uintptr_t)words[1], words[2]);
        return errno ? -1 : 0;
    }
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(sysno, words[0], words[1], words[2], words[3], words[4], words[5]);
}
