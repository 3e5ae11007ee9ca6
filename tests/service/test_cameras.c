/* Enrolments and logins on the computers that people have, with fake cameras that run in real time.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/support/fake/computer.h"
#include "tests/support/fake/scenes.h"
#include "tests/support/rig.h"

enum { YUYV = V4L2_PIX_FMT_YUYV, MJPEG = V4L2_PIX_FMT_MJPEG, GREY = V4L2_PIX_FMT_GREY };

#define COLOUR_CAMERA ((struct webcam){.modes = {{YUYV, 640, 480, 30}}})
#define INFRARED_CAMERA ((struct webcam){.modes = {{GREY, 340, 340, 30}}})

static struct webcam *add_facing_owner(int number, struct webcam model, enum lighting lighting)
{
    struct webcam *webcam = computer_add(number, model);
    show_person(webcam, "s01", lighting);
    return webcam;
}

static void assert_enrols(const char *camera, const char *label, int number, enum spectrum spectrum)
{
    if (enrol_on(camera, label) != 0)
        fail_msg("%s", said);
    assert_contains(newest_look()->camera, path_of("14.0-%d", number + 1));
    assert_int_equal(newest_look()->spectrum, spectrum);
    assert_int_equal(newest_look()->photo_check, spectrum != SPECTRUM_GREY);
}

static void make_busy(struct webcam *webcam)
{
    webcam->failing_request = VIDIOC_S_FMT;
    webcam->failure = EBUSY;
    webcam->failures = INT_MAX;
}

static void at_night_the_colour_camera_stands_in_for_a_black_infrared_one(void **state)
{
    (void)state;
    add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR);
    struct webcam *infrared = add_facing_owner(2, INFRARED_CAMERA, IN_INFRARED);
    assert_enrols(NULL, "infrared", 2, SPECTRUM_GREY);
    assert_enrols("/dev/video0", "colour", 0, SPECTRUM_COLOUR);
    show_darkness(infrared);
    assert_string_equal(request_finish(request_send(REQUEST_CHECK, me()), NULL).reason.text, "");
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void a_built_in_camera_that_cannot_see_gives_way_to_the_dock(void **state)
{
    (void)state;
    struct webcam *built_in = add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR);
    struct webcam *dock = add_facing_owner(4, COLOUR_CAMERA, IN_COLOUR);
    assert_enrols(NULL, "built-in", 0, SPECTRUM_COLOUR);
    assert_enrols("/dev/video4", "dock", 4, SPECTRUM_COLOUR);

    static const enum webcam_output faults[] = {SENDS_BLACK, SENDS_SNOW, SENDS_NOTHING};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        built_in->outputs[0] = faults[i];
        assert_attempt(OUTCOME_RECOGNISED, "");
    }
    built_in->outputs[0] = SENDS_SCENES;
    show_picture(built_in, need_face("../cases/wall/00.jpg"));
    assert_attempt(OUTCOME_RECOGNISED, "");
    built_in->controls.shuttered = true;
    assert_attempt(OUTCOME_RECOGNISED, "");
    make_busy(built_in);
    assert_attempt(OUTCOME_RECOGNISED, "");
    assert_int_equal(built_in->controls.write_count + dock->controls.write_count, 0);
}

static void a_format_that_gives_no_picture_is_not_enrolled(void **state)
{
    (void)state;
    struct webcam *webcam = add_facing_owner(
        0, (struct webcam){.modes = {{MJPEG, 640, 360, 30}, {YUYV, 640, 360, 30}}}, IN_COLOUR);
    for (enum webcam_output output = SENDS_SNOW; output <= SENDS_ZEROS; output++) {
        webcam->outputs[1] = output;
        assert_enrols(NULL, output == SENDS_SNOW ? "snow" : "zeros", 0, SPECTRUM_COLOUR);
        assert_int_equal(newest_look()->mode.format, MJPEG);
    }
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void snow_at_several_sizes_does_not_hide_the_format_that_works(void **state)
{
    (void)state;
    add_facing_owner(
        0,
        (struct webcam){
            .modes = {{YUYV, 640, 480, 30}, {YUYV, 640, 400, 30}, {MJPEG, 320, 240, 30}},
            .outputs = {SENDS_SNOW, SENDS_SNOW}},
        IN_COLOUR);
    assert_enrols(NULL, "small", 0, SPECTRUM_COLOUR);
    assert_int_equal(newest_look()->mode.format, MJPEG);
}

static void a_camera_that_stops_giving_pictures_says_what_to_do(void **state)
{
    (void)state;
    struct webcam *webcam = add_facing_owner(0, INFRARED_CAMERA, IN_INFRARED);
    assert_enrols(NULL, "infrared", 0, SPECTRUM_GREY);
    webcam->outputs[0] = SENDS_SNOW;
    assert_attempt(OUTCOME_NO_CAMERA, "its frames are noise; `wmlrc add`");
    webcam->outputs[0] = SENDS_BLACK;
    rig_configure("camera = { device = \"auto\"; }; timeout = 4;", NULL);
    assert_attempt(OUTCOME_TOO_DARK, "if its infrared emitter stays off, see docs/cameras.md");
}

static void the_size_at_which_the_emitter_fires_is_found_and_remembered(void **state)
{
    (void)state;
    add_facing_owner(0,
                     (struct webcam){.modes = {{YUYV, 340, 340, 30}, {YUYV, 640, 480, 30}},
                                     .outputs = {SENDS_SCENES, SENDS_BLACK}},
                     STROBED_BY_DAY);
    assert_enrols(NULL, "infrared", 0, SPECTRUM_GREY);
    assert_int_equal(newest_look()->mode.width, 340);
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void a_look_is_never_bound_to_a_black_camera(void **state)
{
    (void)state;
    show_darkness(computer_add(0, (struct webcam){.modes = {{YUYV, 340, 340, 30}}}));
    assert_int_not_equal(enrol_on(NULL, "none"), 0);
    assert_contains(said, "its frames are dark");
    assert_contains(said, "shutter");
    assert_int_not_equal(access(my_model(), F_OK), 0);

    add_facing_owner(2, COLOUR_CAMERA, IN_COLOUR);
    assert_enrols(NULL, "colour", 2, SPECTRUM_COLOUR);
    assert_contains(said, "passed over /dev/video0");
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void enrolment_passes_over_a_busy_camera(void **state)
{
    (void)state;
    make_busy(add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR));
    add_facing_owner(2, COLOUR_CAMERA, IN_COLOUR);
    assert_int_not_equal(enrol_on("/dev/video0", "none"), 0);
    assert_contains(said, "in use by another program");
    assert_enrols(NULL, "dock", 2, SPECTRUM_COLOUR);
}

static void a_replaced_camera_is_named_and_rebinding_finds_its_mode(void **state)
{
    (void)state;
    add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR);
    assert_enrols(NULL, "old", 0, SPECTRUM_COLOUR);
    assert_int_equal(unlink("/dev/video0"), 0);
    add_facing_owner(2,
                     (struct webcam){.modes = {{YUYV, 640, 480, 30}, {MJPEG, 640, 480, 30}},
                                     .outputs = {SENDS_SNOW}},
                     IN_COLOUR);
    assert_attempt(OUTCOME_NO_CAMERA, "no camera with an enrolled look");
    static const char *const commands[] = {"status", "doctor"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        wmlrc(commands[i]);
        assert_contains(said, me());
        assert_contains(said, "wmlrc rebind");
    }
    assert_int_equal(wmlrc("rebind", me()), 0);
    assert_int_equal(newest_look()->mode.format, MJPEG);
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void rebinding_does_not_cross_from_colour_to_infrared(void **state)
{
    (void)state;
    add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR);
    assert_enrols(NULL, "old", 0, SPECTRUM_COLOUR);
    assert_int_equal(unlink("/dev/video0"), 0);
    add_facing_owner(2, INFRARED_CAMERA, IN_INFRARED);
    assert_int_not_equal(wmlrc("rebind", me()), 0);
    assert_contains(newest_look()->camera, "14.0-1");

    add_facing_owner(4, COLOUR_CAMERA, IN_COLOUR);
    assert_int_equal(wmlrc("rebind", me()), 0);
    assert_contains(newest_look()->camera, "14.0-5");
    assert_true(newest_look()->photo_check);
}

static void an_infrared_look_is_not_rebound_to_a_colour_camera_facing_a_wall(void **state)
{
    (void)state;
    add_facing_owner(0, INFRARED_CAMERA, IN_INFRARED);
    assert_enrols(NULL, "old", 0, SPECTRUM_GREY);
    assert_int_equal(unlink("/dev/video0"), 0);
    show_picture(computer_add(2, COLOUR_CAMERA), need_face("../cases/wall/00.jpg"));
    assert_int_not_equal(wmlrc("rebind", me()), 0);
    assert_contains(newest_look()->camera, "14.0-1");
}

static void nothing_that_a_colour_camera_faces_makes_it_grey(void **state)
{
    (void)state;
    struct webcam *webcam = computer_add(0, COLOUR_CAMERA);
    static const char *const pictures[] = {"../cases/wall/00.jpg", "../cases/warm-print/00.jpg",
                                           "orl/s1/1.pgm"};
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        show_picture(webcam, need_face("%s", pictures[i]));
        assert_int_equal(enrol_on(NULL, "colour"), 0);
        assert_int_not_equal(newest_look()->spectrum, SPECTRUM_GREY);
        assert_true(newest_look()->photo_check);
    }
}

static void a_closed_privacy_switch_is_named(void **state)
{
    (void)state;
    struct webcam *webcam = add_facing_owner(0, COLOUR_CAMERA, IN_COLOUR);
    assert_enrols(NULL, "colour", 0, SPECTRUM_COLOUR);
    webcam->controls.shuttered = true;
    assert_attempt(OUTCOME_NO_CAMERA, "privacy switch is closed; open it");
    assert_int_equal(failures_of(me()), 0);
    assert_int_not_equal(enrol_on(NULL, "none"), 0);
    assert_contains(said, "privacy switch is closed; open it");
    assert_int_equal(wmlrc("cameras"), 0);
    assert_contains(said, "the switch is closed");
    wmlrc("doctor");
    assert_contains(said, "whose privacy switch is closed");
}

static void an_image_processor_without_the_helper_says_what_to_install(void **state)
{
    (void)state;
    computer_add_image_processor(0);
    computer_hide_helper();
    static const char *const commands[] = {"cameras", "doctor", "add"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        wmlrc(commands[i]);
        assert_contains(said, "/dev/video0 is an image processor (ipu7)");
        assert_contains(said, "install wmlrc-libcamera");
        assert_null(strstr(said, "cable"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        computer_test(at_night_the_colour_camera_stands_in_for_a_black_infrared_one),
        computer_test(a_built_in_camera_that_cannot_see_gives_way_to_the_dock),
        computer_test(a_format_that_gives_no_picture_is_not_enrolled),
        computer_test(snow_at_several_sizes_does_not_hide_the_format_that_works),
        computer_test(a_camera_that_stops_giving_pictures_says_what_to_do),
        computer_test(the_size_at_which_the_emitter_fires_is_found_and_remembered),
        computer_test(a_look_is_never_bound_to_a_black_camera),
        computer_test(enrolment_passes_over_a_busy_camera),
        computer_test(a_replaced_camera_is_named_and_rebinding_finds_its_mode),
        computer_test(rebinding_does_not_cross_from_colour_to_infrared),
        computer_test(an_infrared_look_is_not_rebound_to_a_colour_camera_facing_a_wall),
        computer_test(nothing_that_a_colour_camera_faces_makes_it_grey),
        computer_test(a_closed_privacy_switch_is_named),
        computer_test(an_image_processor_without_the_helper_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
