#include "tests/system/kernel/cameras.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/v4l2-dv-timings.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "tests/system/kernel/narrow.h"

enum {
    VIVID_COUNT = 2,
    FULL_COLOUR_BARS = 1,
    NO_TEXT = 2,
    FRAME_MICROSECONDS = 33000,
    MOMENT_MICROSECONDS = 200000,
    SCENES_MAX = 16,
};

static pid_t children[4];
static size_t child_count;
static int loaded_at;

static void run(const char *command)
{
    pid_t shell = 0;
    int status = -1;
    char *const words[] = {"sh", "-c", (char *)command, NULL};
    assert_int_equal(posix_spawnp(&shell, "sh", NULL, NULL, words, environ), 0);
    waitpid(shell, &status, 0);
    assert_int_equal(status, 0);
}

static void must(int fd, unsigned long request, void *argument)
{
    if (ioctl(fd, request, argument) != 0)
        fail_msg("ioctl %lu: %s", _IOC_NR(request), strerror(errno));
}

const char *node_path(int node)
{
    return path_of("/dev/video%d", node);
}

int node_open(int node)
{
    int fd = open(node_path(node), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    assert_true(fd >= 0);
    return fd;
}

static uint32_t control_named(int fd, const char *name)
{
    struct v4l2_queryctrl control = {0};
    do {
        control.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
        must(fd, VIDIOC_QUERYCTRL, &control);
    } while (strcmp((char *)control.name, name) != 0);
    return control.id;
}

void node_set(int node, const char *control, int value)
{
    int fd = node_open(node);
    must(fd, VIDIOC_S_CTRL, &(struct v4l2_control){control_named(fd, control), value});
    close(fd);
}

void node_narrow(int node, uint32_t format, bool padded)
{
    int fd = node_open(node);
    must(fd, VIDIOC_S_CTRL, &(struct v4l2_control){NARROW_FORMAT, (int32_t)format});
    must(fd, VIDIOC_S_CTRL, &(struct v4l2_control){NARROW_PADDING, padded});
    close(fd);
}

void drivers_load(int first_node)
{
    if (access("/run/guest", F_OK) != 0)
        fail_msg("this loads kernel modules, so it runs only under `make check-kernel`");
    /* Each has a capture, an output and a metadata node, a webcam and an HDMI input, no scaler. */
    run(path_of("modprobe vivid n_devs=2 node_types=0x20101,0x20101 num_inputs=2,2"
                " input_types=0xc,0xc num_outputs=1,1 output_types=1,1 ccs_cap_mode=0,0"
                " ccs_out_mode=0,0 vid_cap_nr=%d,%d vid_out_nr=%d,%d meta_cap_nr=%d,%d",
                first_node, first_node + 1, VIVID_OUTPUT, VIVID_OUTPUT + 1, VIVID_METADATA,
                VIVID_METADATA + 1));
    run(path_of("modprobe v4l2loopback video_nr=%d max_buffers=4", LOOPBACK));
    loaded_at = first_node;
    for (int node = first_node; node < first_node + VIVID_COUNT; node++) {
        node_set(node, "Test Pattern", FULL_COLOUR_BARS);
        node_set(node, "OSD Text Mode", NO_TEXT);
        node_narrow(node, 0, false);
    }
}

void feeds_stop(void)
{
    while (child_count > 0) {
        kill(children[--child_count], SIGKILL);
        waitpid(children[child_count], NULL, 0);
    }
}

void drivers_unload(void)
{
    feeds_stop();
    run("rmmod vivid v4l2loopback");
}

/* True in the child, which runs until feeds_stop(). */
static bool start_child(void)
{
    assert_true(child_count < COUNT_OF(children));
    pid_t child = fork();
    assert_true(child >= 0);
    children[child_count++] = child;
    return child == 0;
}

/* Has a vivid camera show its own output in place of the bars. */
static void connect_output(int output, int camera)
{
    struct v4l2_dv_timings vga = V4L2_DV_BT_DMT_640X480P60;
    int fd = node_open(camera);
    must(fd, VIDIOC_S_INPUT, &(int){1});
    must(fd, VIDIOC_S_DV_TIMINGS, &vga);
    must(output, VIDIOC_S_DV_TIMINGS, &vga);
    must(fd, VIDIOC_S_CTRL, &(struct v4l2_control){control_named(fd, "Loop Video"), 1});
    close(fd);
}

static void write_frames(int fd, const struct bytes *frames, size_t count)
{
    for (size_t i = 0; write(fd, frames[i].data, frames[i].size) > 0; i = i + 1 < count ? i + 1 : 0)
        usleep(FRAME_MICROSECONDS);
    err(EXIT_FAILURE, "the feed stopped");
}

/* vivid sets its own pace. It holds on to the buffer that it shows, so each frame gets two. */
static void queue_frames(int fd, const struct bytes *frames, size_t count)
{
    struct v4l2_requestbuffers request = {.count = 2 * (uint32_t)count,
                                          .type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
                                          .memory = V4L2_MEMORY_USERPTR};
    bool working = ioctl(fd, VIDIOC_REQBUFS, &request) == 0;
    struct v4l2_buffer buffer = {.type = request.type, .memory = request.memory};
    for (; working && buffer.index < 2 * count; buffer.index++) {
        const struct bytes *frame = &frames[buffer.index % count];
        buffer.m.userptr = (uintptr_t)frame->data;
        buffer.length = buffer.bytesused = (uint32_t)frame->size;
        working = ioctl(fd, VIDIOC_QBUF, &buffer) == 0;
    }
    working = working && ioctl(fd, VIDIOC_STREAMON, &request.type) == 0;
    while (working)
        working = ioctl(fd, VIDIOC_DQBUF, &buffer) == 0 && ioctl(fd, VIDIOC_QBUF, &buffer) == 0;
    err(EXIT_FAILURE, "the feed stopped");
}

void node_feed(int node, uint32_t format, const struct image *scenes, size_t count)
{
    struct v4l2_format picture = {
        .type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
        .fmt.pix = {SCENE_WIDTH, SCENE_HEIGHT, format, V4L2_FIELD_NONE},
    };
    struct bytes frames[SCENES_MAX] = {0};
    assert_in_range(count, 1, SCENES_MAX);
    for (size_t i = 0; i < count; i++)
        frames[i] = pack_frame(&scenes[i], format, 0, &picture.fmt.pix.bytesperline);
    int fd = open(node_path(node), O_RDWR | O_CLOEXEC);
    if (node != LOOPBACK)
        connect_output(fd, node - VIVID_OUTPUT + loaded_at);
    must(fd, VIDIOC_S_FMT, &picture);
    assert_int_equal(picture.fmt.pix.pixelformat, format);
    if (start_child())
        (node == LOOPBACK ? write_frames : queue_frames)(fd, frames, count);
    usleep(MOMENT_MICROSECONDS);
    close(fd);
    for (size_t i = 0; i < count; i++)
        free(frames[i].data);
}

bool node_is_in_use(int node)
{
    int fd = open(node_path(node), O_RDWR | O_CLOEXEC);
    struct v4l2_requestbuffers none = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                       .memory = V4L2_MEMORY_MMAP};
    bool in_use = ioctl(fd, VIDIOC_REQBUFS, &none) != 0 && errno == EBUSY;
    close(fd);
    return in_use;
}

void node_inject_fault(int node, const char *button)
{
    int fd = node_open(node);
    struct v4l2_control press = {.id = control_named(fd, button)};
    close(fd);
    if (!start_child())
        return;
    for (;;) {
        bool in_use = node_is_in_use(node);
        usleep(MOMENT_MICROSECONDS);
        if (in_use && node_is_in_use(node)) {
            fd = open(node_path(node), O_RDWR | O_CLOEXEC);
            ioctl(fd, VIDIOC_S_CTRL, &press);
            close(fd);
        }
    }
}
