/* lib/camera against the kernel's own V4L2 stack. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/devices/devices.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "tests/system/kernel/cameras.h"
#include "vision/camera/camera.h"

static const double TIMEOUT_SECONDS = 2, GRACE_SECONDS = 0.5;

static struct camera *camera;
static struct image frame;
static struct error error;

static enum camera_status open_camera(int node, struct camera **opened)
{
    struct device device;
    if (!device_describe(node_path(node), &device, &error))
        fail_msg("%s", error.text);
    return camera_from_device(device_open(&device, &error), &(struct camera_modes){0}, opened,
                              &error);
}

static void start(int node)
{
    if (open_camera(node, &camera) != CAMERA_OK)
        fail_msg("%s", error.text);
}

static void stop(void)
{
    if (camera)
        camera->close(camera);
    camera = NULL;
    image_free(&frame);
}

static enum camera_status look_until(double deadline)
{
    image_free(&frame);
    return camera->next(camera, deadline, &frame, &error);
}

static void take_frame(void)
{
    if (look_until(clock_now() + TIMEOUT_SECONDS) != CAMERA_OK)
        fail_msg("%s", error.text);
    assert_int_equal(frame.width, SCENE_WIDTH);
    assert_int_equal(frame.height, SCENE_HEIGHT);
}

static int load(void **state)
{
    (void)state;
    drivers_load(VIVID);
    return 0;
}

static int unload(void **state)
{
    (void)state;
    stop();
    drivers_unload();
    return 0;
}

static void cameras_are_listed_without_their_other_nodes(void **state)
{
    (void)state;
    struct device devices[DEVICES_MAX], other;
    node_narrow(VIVID + 1, V4L2_PIX_FMT_GREY, false);
    assert_int_equal(devices_list(devices), 3);
    assert_string_equal(devices[0].path, node_path(VIVID + 1));
    assert_true(devices[0].infrared && !devices[0].loopback);
    assert_true(!devices[1].infrared && !devices[1].loopback);
    assert_true(devices[2].loopback);
    assert_string_not_equal(devices[0].identity, devices[1].identity);
    assert_false(device_describe(node_path(VIVID_METADATA), &other, &error));
    assert_contains(error.text, "does not capture video");
}

/* `codes` are four-letter format names, run together. */
static uint32_t next_format(const char **codes)
{
    uint32_t format = 0;
    memcpy(&format, *codes, sizeof format);
    *codes += sizeof format;
    return format;
}

static void vivid_is_read_in_every_format_padded_or_not(void **state)
{
    (void)state;
    /* The last is one of those that libv4l2 converts. */
    for (const char *codes = "YUYVYVYUUYVYNV12NV21YU12YV12RGB3BGR3GREYY10 Y12 Y16 BA81"; *codes;) {
        uint32_t format = next_format(&codes);
        for (int padded = 0; padded <= 1; padded++) {
            print_message("%.4s%s\n", (char *)&format, padded ? " padded" : "");
            node_narrow(VIVID, format, padded);
            start(VIVID);
            take_frame();
            assert_bars(&frame);

            int fd = node_open(VIVID);
            struct v4l2_format used = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
            assert_int_equal(ioctl(fd, VIDIOC_G_FMT, &used), 0);
            close(fd);
            assert_int_equal(used.fmt.pix.pixelformat, format);
            assert_int_equal(used.fmt.pix.bytesperline > 3 * SCENE_WIDTH, padded);
            stop();
        }
    }
}

static void loopback_is_read_in_every_format(void **state)
{
    (void)state;
    struct image card = card_new(SCENE_WIDTH, SCENE_HEIGHT);
    for (const char *codes = "YUYVYVYUUYVYNV12YU12YV12RGB3BGR3GREYY10 Y12 Y16 MJPGJPEG"; *codes;) {
        uint32_t format = next_format(&codes);
        print_message("%.4s\n", (char *)&format);
        node_feed(LOOPBACK, format, &card, 1);
        start(LOOPBACK);
        take_frame();
        assert_card(&frame);
        stop();
        feeds_stop();
    }
    image_free(&card);
}

static void a_frame_is_fresh_after_a_pause(void **state)
{
    (void)state;
    start(VIVID);
    take_frame();
    usleep(500000);
    node_set(VIVID, "Horizontal Flip", 1);
    usleep(500000);
    take_frame();
    image_replace(&frame, image_mirror(&frame));
    assert_bars(&frame);
}

static void a_second_program_is_told_that_the_camera_is_busy(void **state)
{
    (void)state;
    start(VIVID);
    struct camera *second = NULL;
    assert_int_equal(open_camera(VIVID, &second), CAMERA_BUSY);
    take_frame();
    stop();
    assert_false(node_is_in_use(VIVID));
}

static void a_bad_buffer_and_one_eio_are_survived(void **state)
{
    (void)state;
    static const char *const buttons[] = {"Inject V4L2_BUF_FLAG_ERROR",
                                          "Inject Fatal Streaming Error"};
    start(VIVID);
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        node_set(VIVID, buttons[i], 1);
        for (int frames = 0; frames < 3; frames++) {
            take_frame();
            assert_bars(&frame);
        }
    }
}

static void assert_ends_in_time(enum camera_status wanted, const char *cause)
{
    double deadline = clock_now() + TIMEOUT_SECONDS;
    start(VIVID);
    enum camera_status status = CAMERA_OK;
    while (status == CAMERA_OK)
        status = look_until(deadline);
    stop();
    assert_int_equal(status, wanted);
    assert_contains(error.text, cause);
    assert_true(clock_now() < deadline + GRACE_SECONDS);
}

static void disconnection_ends_the_stream(void **state)
{
    (void)state;
    node_inject_fault(VIVID, "Disconnect");
    assert_ends_in_time(CAMERA_FAILED, "disconnected");
}

static void lasting_eio_ends_the_stream(void **state)
{
    (void)state;
    node_inject_fault(VIVID, "Inject Fatal Streaming Error");
    assert_ends_in_time(CAMERA_FAILED, "Input/output error");
}

static void silence_ends_at_the_deadline(void **state)
{
    (void)state;
    node_set(VIVID, "Percentage of Dropped Buffers", 100);
    assert_ends_in_time(CAMERA_ENDED, "no frame");
}

static void a_loopback_that_nobody_feeds_is_refused(void **state)
{
    (void)state;
    assert_int_equal(open_camera(LOOPBACK, &camera), CAMERA_FAILED);
    assert_contains(error.text, "format");
}

#define camera_test(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(cameras_are_listed_without_their_other_nodes),
        camera_test(vivid_is_read_in_every_format_padded_or_not),
        camera_test(loopback_is_read_in_every_format),
        camera_test(a_frame_is_fresh_after_a_pause),
        camera_test(a_second_program_is_told_that_the_camera_is_busy),
        camera_test(a_bad_buffer_and_one_eio_are_survived),
        camera_test(disconnection_ends_the_stream),
        camera_test(lasting_eio_ends_the_stream),
        camera_test(silence_ends_at_the_deadline),
        camera_test(a_loopback_that_nobody_feeds_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
