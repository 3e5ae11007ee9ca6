/* camera_from_device(): a V4L2 stream in mapped buffers. It writes no control. */
#include <errno.h>
#include <fcntl.h>
#include <libv4l2.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "vision/camera/camera.h"
#include "vision/camera/mode.h"
#include "vision/camera/unpack.h"

enum {
    BUFFERS_WANTED = 4,
    NO_BUFFER = VIDEO_MAX_FRAME,
};

struct stream {
    struct camera camera;
    int fd;
    struct unpacker unpacker;
    struct {
        uint8_t *bytes;
        size_t size;
    } buffers[VIDEO_MAX_FRAME];
    uint32_t buffer_count;
    bool restarted;
};

/* The status and the sentence for errno. */
static enum camera_status explain(const char *action, struct error *error)
{
    if (errno == EBUSY) {
        error_set(error, "the camera is in use by another program; close it and try again");
        return CAMERA_BUSY;
    }
    if (errno == ENODEV)
        error_set(error, "the camera was disconnected");
    else if (errno == ENOSPC)
        error_set(error, "the camera's USB port is short of bandwidth; try another port");
    else
        error_set(error, "the camera cannot %s: %m", action);
    return CAMERA_FAILED;
}

static bool ask(const struct stream *stream, unsigned long request, void *argument)
{
    return TEMP_FAILURE_RETRY(v4l2_ioctl(stream->fd, request, argument)) == 0;
}

static struct v4l2_buffer buffer_numbered(uint32_t index)
{
    return (struct v4l2_buffer){
        .index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
}

static bool give_back(const struct stream *stream, uint32_t index)
{
    struct v4l2_buffer buffer = buffer_numbered(index);
    return index == NO_BUFFER || ask(stream, VIDIOC_QBUF, &buffer);
}

static bool start(const struct stream *stream)
{
    for (uint32_t i = 0; i < stream->buffer_count; i++)
        if (!give_back(stream, i))
            return false;
    return ask(stream, VIDIOC_STREAMON, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE});
}

static bool stop(const struct stream *stream)
{
    return ask(stream, VIDIOC_STREAMOFF, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE});
}

/* A stream that returns EIO, as after a suspend, often works when started afresh. */
static bool recover(struct stream *stream)
{
    if (errno != EIO || stream->restarted)
        return false;
    stream->restarted = true;
    return stop(stream) && start(stream);
}

struct harvest {
    struct v4l2_buffer newest; /* that is not flagged as bad; its index may be NO_BUFFER */
    uint32_t count;
};

/* Empties the queue, and gives back every buffer but the newest. */
static bool take_newest(const struct stream *stream, struct harvest *harvest)
{
    *harvest = (struct harvest){.newest.index = NO_BUFFER};
    for (; harvest->count < stream->buffer_count; harvest->count++) {
        struct v4l2_buffer taken = buffer_numbered(0);
        if (!ask(stream, VIDIOC_DQBUF, &taken))
            return errno == EAGAIN;
        if (taken.index >= stream->buffer_count) {
            errno = ERANGE;
            return false;
        }
        bool bad = taken.flags & V4L2_BUF_FLAG_ERROR;
        if (!give_back(stream, bad ? taken.index : harvest->newest.index))
            return false;
        if (!bad)
            harvest->newest = taken;
    }
    return true;
}

static bool unpack_buffer(struct stream *stream, const struct v4l2_buffer *buffer,
                          struct image *frame, struct error *error)
{
    return buffer->index != NO_BUFFER && buffer->bytesused <= stream->buffers[buffer->index].size &&
           unpack(&stream->unpacker, stream->buffers[buffer->index].bytes, buffer->bytesused, frame,
                  error);
}

static enum camera_status next_frame(struct camera *camera, double deadline, struct image *frame,
                                     struct error *error)
{
    struct stream *stream = (struct stream *)camera;
    *frame = (struct image){0};
    bool saw_damage = false;
    for (bool first = true; deadline_wait(stream->fd, POLLIN, deadline); first = false) {
        struct harvest harvest;
        bool working = take_newest(stream, &harvest);
        if (working) {
            /* A queue that filled while the caller was away has dropped the frames since. */
            bool stale = first && harvest.count == stream->buffer_count && harvest.count > 1;
            struct error damage;
            bool unpacked = !stale && unpack_buffer(stream, &harvest.newest, frame, &damage);
            working = give_back(stream, harvest.newest.index);
            if (unpacked && working)
                return CAMERA_OK;
            saw_damage |= !unpacked && !stale && harvest.count > 0;
        }
        if (!working && !recover(stream)) {
            enum camera_status status = explain("deliver frames", error);
            image_free(frame);
            return status;
        }
        image_free(frame);
    }
    error_set(error, saw_damage ? "the camera sent only damaged frames"
                                : "the camera sent no frame in time");
    return CAMERA_ENDED;
}

static void close_stream(struct camera *camera)
{
    struct stream *stream = (struct stream *)camera;
    /* Closing would leave the light on while anyone holds a copy of the descriptor. */
    if (stream->buffer_count > 0)
        stop(stream);
    for (uint32_t i = 0; i < stream->buffer_count; i++)
        v4l2_munmap(stream->buffers[i].bytes, stream->buffers[i].size);
    v4l2_close(stream->fd);
    free(stream);
}

/* libv4l2's conversions mishandle padding and deep grey, so they serve only the cameras that have
 * no format from formats.h. It can be told so only on opening, so the descriptor is then
 * closed and put back, under the number that the sandbox knows. */
static bool find_mode(struct stream *stream, struct camera_modes *modes)
{
    if (v4l2_fd_open(stream->fd, V4L2_DISABLE_CONVERSION) < 0)
        return false;
    if (modes_list(stream->fd, modes))
        return true;
    int copy = fcntl(stream->fd, F_DUPFD_CLOEXEC, 0);
    v4l2_close(stream->fd);
    stream->fd = dup3(copy, stream->fd, O_CLOEXEC);
    close(copy);
    return v4l2_fd_open(stream->fd, 0) >= 0 && modes_list(stream->fd, modes);
}

/* Another program may have left a low rate. A camera that refuses the change still works. */
static void quicken(const struct stream *stream)
{
    struct v4l2_streamparm parameters = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    struct v4l2_fract *interval = &parameters.parm.capture.timeperframe;
    if (ask(stream, VIDIOC_G_PARM, &parameters) &&
        interval->numerator > interval->denominator / MODE_FRAMES_PER_SECOND) {
        *interval = (struct v4l2_fract){1, MODE_FRAMES_PER_SECOND};
        ask(stream, VIDIOC_S_PARM, &parameters);
    }
}

static bool map_buffers(struct stream *stream)
{
    struct v4l2_requestbuffers request = {
        .count = BUFFERS_WANTED, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    if (!ask(stream, VIDIOC_REQBUFS, &request))
        return false;
    for (uint32_t i = 0; i < request.count && i < VIDEO_MAX_FRAME; i++) {
        struct v4l2_buffer buffer = buffer_numbered(i);
        if (!ask(stream, VIDIOC_QUERYBUF, &buffer))
            return false;
        void *bytes =
            v4l2_mmap(NULL, buffer.length, PROT_READ, MAP_SHARED, stream->fd, buffer.m.offset);
        if (bytes == MAP_FAILED)
            return false;
        stream->buffers[i].bytes = bytes;
        stream->buffers[i].size = buffer.length;
        stream->buffer_count++;
    }
    errno = ENOMEM;
    return stream->buffer_count > 0;
}

static enum camera_status set_up(struct stream *stream, struct camera_modes *modes,
                                 struct error *error)
{
    if (!find_mode(stream, modes))
        return explain("offer a format that can be read", error);
    struct camera_mode mode = modes->in_use;
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                 .fmt.pix = {.width = mode.width,
                                             .height = mode.height,
                                             .pixelformat = mode.format,
                                             .field = V4L2_FIELD_ANY}};
    if (!ask(stream, VIDIOC_S_FMT, &format))
        return explain("set its format", error);
    if (!unpacker_init(&stream->unpacker, &format.fmt.pix, error))
        return CAMERA_FAILED;
    if (!map_buffers(stream))
        return explain("provide buffers", error);
    quicken(stream);
    return start(stream) || recover(stream) ? CAMERA_OK : explain("start", error);
}

enum camera_status camera_from_device(int fd, struct camera_modes *modes, struct camera **camera,
                                      struct error *error)
{
    struct stream *stream = allocate(1, sizeof *stream);
    stream->camera = (struct camera){.next = next_frame, .close = close_stream};
    stream->fd = fd;
    enum camera_status status = set_up(stream, modes, error);
    *camera = status == CAMERA_OK ? &stream->camera : NULL;
    if (!*camera)
        close_stream(&stream->camera);
    return status;
}
