/* Infrared cameras: switching the emitter on and back, and passing over the frames it leaves unlit.
 */
#include <glob.h>
#include <linux/uvcvideo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "enrolld/worker/protocol.h"
#include "tests/support/fake/computer.h"
#include "tests/support/fake/scenes.h"
#include "tests/support/infrared.h"
#include "tests/support/rig.h"

enum { PATIENCE_SECONDS = 30 };

/* As on most laptops: dark in the general mode, in which it starts. */
#define USUAL_CONTROL                                                                              \
    ((struct webcam_controls){.allowed = FACE_GENERAL | FACE_ALTERNATE,                            \
                              .current = FACE_GENERAL,                                             \
                              .lit_by = FACE_ALTERNATE})

static struct webcam *add_infrared(int number, struct webcam_controls controls)
{
    struct webcam *webcam =
        computer_add(number, (struct webcam){.modes = {{V4L2_PIX_FMT_GREY, 340, 340, 30}},
                                             .controls = controls});
    show_person(webcam, "s01", IN_INFRARED);
    return webcam;
}

/* The writes since the last call were exactly these modes, each as the specification spells it. */
static void assert_written(struct webcam *webcam, const char *modes)
{
    struct webcam_controls *controls = &webcam->controls;
    assert_int_equal(controls->write_count, strlen(modes));
    for (size_t i = 0; modes[i]; i++) {
        const struct control_write *write = &controls->writes[i];
        const uint8_t value[FACE_VALUE_SIZE] = {1, 3, (uint8_t)(modes[i] - '0')};
        assert_int_equal(write->request, UVCIOC_CTRL_QUERY);
        assert_int_equal(write->unit, FACE_UNIT);
        assert_int_equal(write->selector, FACE_SELECTOR);
        assert_memory_equal(write->value, value, sizeof value);
        assert_true(value[2] & controls->allowed);
        assert_false(write->while_streaming);
    }
    controls->write_count = 0;
}

static void assert_enrols_and_logs_in(struct webcam *webcam, const char *modes)
{
    if (enrol_on(NULL, "infrared") != 0)
        fail_msg("%s", said);
    assert_written(webcam, modes);
    assert_attempt(OUTCOME_RECOGNISED, "");
    assert_written(webcam, modes);
}

static void a_dark_camera_is_lit_and_put_back(void **state)
{
    (void)state;
    assert_enrols_and_logs_in(add_infrared(2, USUAL_CONTROL), "21");
    assert_int_equal(wmlrc("cameras"), 0);
    assert_contains(said, "switched on when the frames are dark");
}

static void background_subtraction_serves_where_it_is_the_mode_allowed(void **state)
{
    (void)state;
    struct webcam_controls controls = {.allowed = FACE_GENERAL | FACE_SUBTRACTED,
                                       .current = FACE_GENERAL,
                                       .lit_by = FACE_SUBTRACTED};
    assert_enrols_and_logs_in(add_infrared(2, controls), "41");
}

static void a_camera_that_is_lit_only_in_the_general_mode_works_too(void **state)
{
    (void)state;
    struct webcam_controls controls = USUAL_CONTROL;
    controls.current = FACE_ALTERNATE;
    controls.lit_by = FACE_GENERAL;
    assert_enrols_and_logs_in(add_infrared(2, controls), "12");
}

static void a_camera_is_left_alone_until_it_is_dark(void **state)
{
    (void)state;
    struct webcam *webcam = add_infrared(2, USUAL_CONTROL);
    webcam->controls.lit_by = FACE_GENERAL | FACE_ALTERNATE;
    assert_enrols_and_logs_in(webcam, "");

    webcam->controls.lit_by = FACE_ALTERNATE;
    assert_attempt(OUTCOME_RECOGNISED, "");
    assert_written(webcam, "21");

    webcam->controls.shuttered = true;
    assert_attempt(OUTCOME_NO_CAMERA, "privacy switch");
    assert_written(webcam, "");
}

static void nothing_is_written_that_the_camera_does_not_offer(void **state)
{
    (void)state;
    struct webcam_controls models[] = {USUAL_CONTROL, USUAL_CONTROL, USUAL_CONTROL};
    models[0].unadvertised = true;
    models[1].read_only = true;
    models[2].allowed = FACE_GENERAL;
    struct webcam *webcams[COUNT_OF(models)];
    for (size_t i = 0; i < COUNT_OF(models); i++)
        webcams[i] = add_infrared((int)i, models[i]);
    assert_int_not_equal(enrol_on(NULL, "none"), 0);
    assert_contains(said, "emitter");
    assert_contains(said, "docs/cameras.md");
    for (size_t i = 0; i < COUNT_OF(models); i++)
        assert_written(webcams[i], "");
}

static void a_nod_is_seen_under_a_strobing_emitter_that_had_to_be_lit(void **state)
{
    (void)state;
    need_networks();
    struct webcam *webcam = add_infrared(2, USUAL_CONTROL);
    webcam->drops_none = true;
    show_clip(webcam, need_face("../clips/p04/live-1"), STROBED_BY_DAY);
    rig_configure("camera = { device = \"auto\"; }; timeout = 50; nod = true;", NULL);
    if (wmlrc("add", me(), "--from", need_face("../clips/p04/enrol")) != 0)
        fail_msg("%s", said);
    assert_attempt(OUTCOME_RECOGNISED, "");
    assert_written(webcam, "2121");
}

/* Starts an attempt that finds nobody, and returns its connection once the emitter is on. */
static int begin_lit_attempt(const struct webcam *webcam)
{
    int service = request_send(REQUEST_ATTEMPT, me());
    double end = clock_now() + PATIENCE_SECONDS;
    while (!(webcam->controls.current == FACE_ALTERNATE && webcam->streaming) && clock_now() < end)
        usleep(2000);
    assert_int_equal(webcam->controls.current, FACE_ALTERNATE);
    return service;
}

static pid_t parent_of(pid_t pid)
{
    char status[256] = {0};
    FILE *file = fopen(path_of("/proc/%d/stat", pid), "re");
    assert_true(file && fgets(status, sizeof status, file));
    fclose(file);
    pid_t parent = (pid_t)strtol(strrchr(status, ')') + strlen(") S "), NULL, 10);
    assert_int_equal(getsid(parent), rig_pid());
    return parent;
}

static void the_control_is_put_back_whoever_is_killed(void **state)
{
    (void)state;
    enum { CLIENT, WORKER, REQUEST, WHOLE_SERVICE, VICTIMS };
    struct webcam *webcam = add_infrared(2, USUAL_CONTROL);
    assert_int_equal(enrol_on(NULL, "infrared"), 0);
    assert_written(webcam, "21");
    show_picture(webcam, need_face("../cases/wall/00.jpg"));
    for (int victim = 0; victim < VICTIMS; victim++) {
        assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
        await_processes(NULL, 1);
        int service = begin_lit_attempt(webcam);
        pid_t worker = 0;
        assert_int_equal(rig_processes(WORKER_PROGRAM, &worker, 1), 1);
        if (victim == CLIENT)
            shutdown(service, SHUT_RDWR);
        else if (victim == WHOLE_SERVICE)
            kill(-rig_pid(), SIGTERM);
        else
            kill(victim == WORKER ? worker : parent_of(worker), SIGKILL);
        await_processes(NULL, victim == WHOLE_SERVICE ? 0 : 1);
        close(service);
        assert_written(webcam, "21");
    }
}

/* Adds a frame to the folder camera, and frees it. */
static void film_frame(struct image frame, int channels, int number)
{
    const char *path = scratch("%d.pnm", number);
    image_replace(&frame, image_convert(&frame, channels));
    FILE *file = fopen(path, "we");
    fprintf(file, "P%d %d %d 255\n", channels == 1 ? 5 : 6, frame.width, frame.height);
    fwrite(frame.pixels, 1, image_size(&frame), file);
    assert_int_equal(fclose(file), 0);
    image_free(&frame);
    film_add(path);
}

/* Each photo becomes an unlit frame and a lit one. */
static void film_strobed(const char *person, int first, int count)
{
    film_clear();
    for (int i = first; i < first + count; i++) {
        struct image photo = load_gt(person, i);
        film_frame(infrared_unlit(&photo, (uint64_t)i), 1, 2 * i);
        film_frame(infrared_lit(&photo), 1, 2 * i + 1);
        image_free(&photo);
    }
}

static void film_tinted(const char *person, int first, int count)
{
    film_clear();
    for (int i = first; i < first + count; i++) {
        struct image frame = load_gt(person, i);
        image_replace(&frame, infrared_lit(&frame));
        for (size_t green = 1; green < image_size(&frame); green += 3)
            frame.pixels[green] = (uint8_t)(frame.pixels[green] * 4 / 5);
        film_frame(frame, 3, i);
    }
}

static void the_face_finder_sees_only_the_lit_frames(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_strobed("s03", 1, 2);
    size_t frames = 0;
    assert_int_equal(request_finish(request_send(REQUEST_TEST, me()), &frames).outcome,
                     OUTCOME_NOT_RECOGNISED);
    assert_int_equal(frames, 2);
}

/* Some infrared cameras send colour formats, with a tint. So does a colour camera facing a wall. */
static void a_tinted_camera_is_grey_only_to_the_face_enrolled_from_it(void **state)
{
    (void)state;
    film_tinted("s01", 1, 5);
    enrol_gt(me(), "s01");
    assert_true(newest_look()->photo_check);
    assert_int_equal(wmlrc("add", me()), 0);
    assert_int_equal(newest_look()->spectrum, SPECTRUM_GREY);
    assert_false(newest_look()->photo_check);
    film_tinted("s01", 6, 5);
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void by_daylight_owners_pass_a_strobing_camera(void **state)
{
    (void)state;
    need_networks();
    glob_t people;
    assert_int_equal(glob(need_face("gt/s[0-9]*"), 0, NULL, &people), 0);
    size_t passed = 0;
    for (size_t i = 0; i < people.gl_pathc; i++) {
        const char *person = basename(people.gl_pathv[i]);
        film_strobed(person, 1, 3);
        if (wmlrc("add", me()) != 0)
            fail_msg("%s: %s", person, said);
        film_strobed(person, 6, 5);
        passed += outcome_of(REQUEST_ATTEMPT, me()) == OUTCOME_RECOGNISED;
        assert_int_equal(wmlrc("remove", me(), "--yes"), 0);
        assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
    }
    print_message("%zu of %zu owners passed\n", passed, people.gl_pathc);
    assert_true(passed + 1 >= people.gl_pathc);
    globfree(&people);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        computer_test(a_dark_camera_is_lit_and_put_back),
        computer_test(background_subtraction_serves_where_it_is_the_mode_allowed),
        computer_test(a_camera_that_is_lit_only_in_the_general_mode_works_too),
        computer_test(a_camera_is_left_alone_until_it_is_dark),
        computer_test(nothing_is_written_that_the_camera_does_not_offer),
        computer_test(a_nod_is_seen_under_a_strobing_emitter_that_had_to_be_lit),
        computer_test(the_control_is_put_back_whoever_is_killed),
        rig_test(the_face_finder_sees_only_the_lit_frames),
        rig_test(a_tinted_camera_is_grey_only_to_the_face_enrolled_from_it),
        rig_test(by_daylight_owners_pass_a_strobing_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
