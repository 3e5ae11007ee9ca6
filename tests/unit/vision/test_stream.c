/* Capture from a V4L2 device, with the driver played by tests/support/fake/webcam.c. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "tests/support/fake/webcam.h"
#include "tests/support/testing.h"
#include "vision/camera/camera.h"

enum {
    WIDTH = 256,
    HEIGHT = 96,
    YUYV = V4L2_PIX_FMT_YUYV,
    MJPEG = V4L2_PIX_FMT_MJPEG,
    GREY = V4L2_PIX_FMT_GREY,
    Y16 = V4L2_PIX_FMT_Y16,
};

static const double AMPLE_SECONDS = 30, BRIEF_SECONDS = 0.2;

static struct webcam *webcam;
static struct camera *camera;
static struct camera_modes modes;
static struct image card, black, frame;
static struct error error;

static struct webcam offering(uint32_t format)
{
    return (struct webcam){.modes = {{format, WIDTH, HEIGHT, 30}}};
}

static void unplug(void)
{
    if (camera)
        camera->close(camera);
    camera = NULL;
}

static int plug_in(struct webcam model)
{
    unplug();
    webcams_reset();
    webcam = webcam_plug_in(model, NULL);
    return webcam_open(webcam);
}

static void start_in(struct webcam model, struct camera_mode wanted)
{
    modes.in_use = wanted;
    if (camera_from_device(plug_in(model), &modes, &camera, &error) != CAMERA_OK)
        fail_msg("%s", error.text);
}

static void start(struct webcam model)
{
    start_in(model, (struct camera_mode){0});
}

static enum camera_status look(double seconds)
{
    image_free(&frame);
    return camera->next(camera, clock_now() + seconds, &frame, &error);
}

static void assert_sees_card(void)
{
    assert_int_equal(look(AMPLE_SECONDS), CAMERA_OK);
    assert_card(&frame);
}

static void fail_from_now(unsigned long request, int failure, int failures)
{
    webcam->failing_request = request;
    webcam->failure = failure;
    webcam->failures = failures;
}

static void every_format_is_read_with_and_without_padding(void **state)
{
    (void)state;
    static const char *const names[] = {"GREY", "Y10 ", "Y12 ", "Y16 ", "YUYV",
                                        "YVYU", "UYVY", "NV12", "NV21", "YU12",
                                        "YV12", "RGB3", "BGR3", "MJPG", "JPEG"};
    const size_t grey_count = 4;
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        const char *name = names[i / 2];
        struct webcam model = offering(v4l2_fourcc(name[0], name[1], name[2], name[3]));
        model.padding = i % 2 ? 36 : 0;
        start(model);
        webcam_shoot(webcam, &card);
        assert_sees_card();
        assert_int_equal(frame.channels, i / 2 < grey_count ? 1 : 3);
    }
}

static void a_rare_format_is_left_to_libv4l2(void **state)
{
    (void)state;
    start(offering(V4L2_PIX_FMT_XRGB32));
    webcam_shoot(webcam, &card);
    assert_sees_card();
}

/* The grey level that a frame of one repeated 16-bit word comes out as. */
static int level_of(uint16_t word)
{
    static uint16_t words[WIDTH * HEIGHT];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = word;
    webcam_send(webcam, (struct bytes){(uint8_t *)words, sizeof words}, 0);
    assert_int_equal(look(AMPLE_SECONDS), CAMERA_OK);
    return frame.pixels[0];
}

static void few_bits_stored_low_in_y16_are_not_lost(void **state)
{
    (void)state;
    start(offering(Y16));
    assert_int_equal(level_of(801), 200);
    start(offering(Y16));
    assert_int_equal(level_of(3201), 200);
    assert_int_equal(level_of(81), 5);
}

static void dark_frames_in_full_y16_stay_dark(void **state)
{
    (void)state;
    start(offering(Y16));
    assert_int_equal(level_of(12 << 6), 3);
    assert_int_equal(level_of(51201), 200);
    assert_int_equal(level_of(801), 3);
}

static void the_range_of_luma_follows_the_driver(void **state)
{
    (void)state;
    const uint16_t colourless_16 = 0x8010;
    struct webcam model = offering(YUYV);
    start(model);
    assert_int_equal(level_of(colourless_16), 0);
    model.full_range = true;
    start(model);
    assert_int_equal(level_of(colourless_16), 16);
}

static void assert_last_mode_is_chosen(struct webcam model)
{
    const struct webcam_mode *last = model.modes;
    while (last[1].format)
        last++;
    start(model);
    assert_int_equal(webcam->mode.format, last->format);
    assert_int_equal(webcam->mode.width, last->width);
}

static void the_mode_is_quick_in_colour_and_near_vga(void **state)
{
    (void)state;
    const struct webcam models[] = {
        {.modes = {{MJPEG, 640, 480, 30}, {YUYV, 1280, 720, 30}, {YUYV, 640, 480, 30}}},
        {.modes = {{YUYV, 1280, 720, 10}, {MJPEG, 1920, 1080, 30}, {MJPEG, 1280, 720, 30}}},
        {.modes = {{YUYV, 320, 240, 30}, {YUYV, 1280, 720, 30}}},
        {.modes = {{YUYV, 1280, 720, 30}, {YUYV, 640, 360, 30}}},
        {.modes = {{V4L2_PIX_FMT_H264, 640, 480, 30}, {GREY, 640, 480, 30}, {YUYV, 352, 288, 15}}},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++)
        assert_last_mode_is_chosen(models[i]);
}

static void a_mode_can_be_asked_for_and_the_others_are_listed(void **state)
{
    (void)state;
    const struct webcam model = {.modes = {{YUYV, 340, 340, 30},
                                           {YUYV, 640, 480, 30},
                                           {YUYV, 800, 600, 30},
                                           {MJPEG, 1280, 720, 30}}};
    const struct camera_mode listed[] = {
        {YUYV, 640, 480}, {MJPEG, 1280, 720}, {YUYV, 800, 600}, {YUYV, 340, 340}};
    start_in(model, listed[3]);
    assert_int_equal(webcam->mode.width, 340);
    assert_memory_equal(&modes.in_use, &listed[3], sizeof *listed);
    assert_int_equal(modes.count, COUNT_OF(listed));
    assert_memory_equal(modes.candidates, listed, sizeof listed);

    start_in(model, (struct camera_mode){GREY, 340, 340});
    assert_int_equal(webcam->mode.width, 640);
    assert_memory_equal(&modes.in_use, &listed[0], sizeof *listed);
}

static void what_another_program_left_is_undone(void **state)
{
    (void)state;
    struct webcam model = offering(YUYV);
    model.mode = (struct webcam_mode){MJPEG, 1920, 1080, 5};
    assert_last_mode_is_chosen(model);
    assert_int_equal(webcam->mode.frames_per_second, 30);
}

static void the_newest_frame_is_taken(void **state)
{
    (void)state;
    start(offering(YUYV));
    for (int round = 0; round < 5; round++) {
        webcam_shoot(webcam, &black);
        webcam_shoot(webcam, &black);
        webcam_shoot(webcam, &card);
        assert_sees_card();
    }
}

static void a_queue_that_overflowed_is_too_old_to_use(void **state)
{
    (void)state;
    start(offering(YUYV));
    for (int i = 0; i < 10; i++)
        webcam_shoot(webcam, &black);
    webcam->upcoming = &card;
    assert_sees_card();
}

static void bad_and_short_frames_are_passed_over(void **state)
{
    (void)state;
    static const uint32_t formats[] = {YUYV, V4L2_PIX_FMT_NV12, MJPEG};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        start(offering(formats[i]));
        struct bytes spoilt = webcam_pack(webcam, &black);
        webcam_shoot(webcam, &card);
        webcam_send(webcam, spoilt, V4L2_BUF_FLAG_ERROR);
        assert_sees_card();

        spoilt.size -= 20;
        webcam_send(webcam, spoilt, 0);
        assert_int_equal(look(BRIEF_SECONDS), CAMERA_ENDED);
        assert_contains(error.text, "damaged");
        webcam_shoot(webcam, &card);
        assert_sees_card();
        free(spoilt.data);
    }
}

static void silence_ends_at_the_deadline(void **state)
{
    (void)state;
    start(offering(YUYV));
    assert_int_equal(look(BRIEF_SECONDS), CAMERA_ENDED);
    assert_contains(error.text, "no frame");
}

static void a_camera_that_vanishes_says_so(void **state)
{
    (void)state;
    start(offering(YUYV));
    webcam_shoot(webcam, &card);
    fail_from_now(VIDIOC_QBUF, ENODEV, INT_MAX);
    assert_int_equal(look(AMPLE_SECONDS), CAMERA_FAILED);
    assert_contains(error.text, "disconnected");
    assert_null(frame.pixels);
}

static void eio_is_survived_once(void **state)
{
    (void)state;
    start(offering(YUYV));
    fail_from_now(VIDIOC_DQBUF, EIO, 1);
    webcam->upcoming = &card;
    assert_sees_card();
    fail_from_now(VIDIOC_DQBUF, EIO, INT_MAX);
    assert_int_equal(look(AMPLE_SECONDS), CAMERA_FAILED);
    assert_contains(error.text, "Input/output error");
}

static void assert_does_not_start(struct webcam model, enum camera_status status, const char *why)
{
    int fd = plug_in(model);
    assert_int_equal(camera_from_device(fd, &modes, &camera, &error), status);
    assert_contains(error.text, why);
    assert_false(webcam->streaming);
    assert_int_equal(fcntl(fd, F_GETFD), -1);
}

static void a_camera_that_will_not_start_says_why(void **state)
{
    (void)state;
    static const unsigned long steps[] = {VIDIOC_S_FMT, VIDIOC_REQBUFS, VIDIOC_STREAMON};
    struct webcam model = offering(YUYV);
    model.failures = INT_MAX;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        model.failing_request = steps[i];
        model.failure = EBUSY;
        assert_does_not_start(model, CAMERA_BUSY, "in use by another program");
        model.failure = EIO;
        assert_does_not_start(model, CAMERA_FAILED, "Input/output error");
    }
    model.failure = ENOSPC;
    assert_does_not_start(model, CAMERA_FAILED, "bandwidth");
    assert_does_not_start(offering(V4L2_PIX_FMT_H264), CAMERA_FAILED, "no format");
    assert_does_not_start((struct webcam){.modes = {{GREY, 9000, 2, 30}}}, CAMERA_FAILED, "9000x2");
}

static void closing_turns_the_light_off_and_no_control_was_touched(void **state)
{
    (void)state;
    start(offering(GREY));
    webcam_shoot(webcam, &black);
    assert_int_equal(look(AMPLE_SECONDS), CAMERA_OK);
    assert_true(webcam->streaming);
    unplug();
    assert_false(webcam->streaming);
    assert_int_equal(webcam->controls.write_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_read_with_and_without_padding),
        cmocka_unit_test(a_rare_format_is_left_to_libv4l2),
        cmocka_unit_test(few_bits_stored_low_in_y16_are_not_lost),
        cmocka_unit_test(dark_frames_in_full_y16_stay_dark),
        cmocka_unit_test(the_range_of_luma_follows_the_driver),
        cmocka_unit_test(the_mode_is_quick_in_colour_and_near_vga),
        cmocka_unit_test(a_mode_can_be_asked_for_and_the_others_are_listed),
        cmocka_unit_test(what_another_program_left_is_undone),
        cmocka_unit_test(the_newest_frame_is_taken),
        cmocka_unit_test(a_queue_that_overflowed_is_too_old_to_use),
        cmocka_unit_test(bad_and_short_frames_are_passed_over),
        cmocka_unit_test(silence_ends_at_the_deadline),
        cmocka_unit_test(a_camera_that_vanishes_says_so),
        cmocka_unit_test(eio_is_survived_once),
        cmocka_unit_test(a_camera_that_will_not_start_says_why),
        cmocka_unit_test(closing_turns_the_light_off_and_no_control_was_touched),
    };
    card = card_new(WIDTH, HEIGHT);
    black = image_new(WIDTH, HEIGHT, 3);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
