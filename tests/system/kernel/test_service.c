/* Logins through libpam, the module, enrolld and its sandboxed worker, from kernel video devices.
 * Faces are slow to see under emulation, so the tests share the one look that they start with. */
#include <jansson.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"
#include "tests/system/kernel/cameras.h"
#include "vision/camera/camera.h"
#include "vision/image/codec.h"

enum { ENROLLED_PHOTOS = 3, FILMED_PHOTOS = 3, RENUMBERED = 70 };

static const double TIMEOUT_SECONDS = 2, GRACE_SECONDS = 0.5, PATIENT_SECONDS = 10;

static struct login login;

static void configure(const char *device, double timeout)
{
    rig_configure(path_of("camera = { device = \"%s\"; }; timeout = %.1f;", device, timeout), NULL);
}

static const char *photo_path(const char *person, int number)
{
    return need_face("gt/%s/%02d.jpg", person, number);
}

/* From photos; the camera is chosen all the same, and the look is tied to it. */
static int enrol(const char *label)
{
    return wmlrc("add", me(), "--label", label, "--from", photo_path("s01", 1),
                 photo_path("s01", 2), photo_path("s01", ENROLLED_PHOTOS));
}

static void assert_enrols_on(const char *label, const char *identity)
{
    if (enrol(label) != 0)
        fail_msg("%s", said);
    assert_contains(said, identity);
}

/* With `strobing`, every other frame is black. */
static void show_person(int node, uint32_t format, const char *person, bool strobing)
{
    struct image scenes[2 * FILMED_PHOTOS];
    size_t count = 0;
    for (int i = 1; i <= FILMED_PHOTOS; i++) {
        assert_true(image_load(photo_path(person, ENROLLED_PHOTOS + i), IMAGE_FULL_SIZE,
                               &scenes[count++], &(struct error){0}));
        if (strobing)
            scenes[count++] = image_new(SCENE_WIDTH, SCENE_HEIGHT, 3);
    }
    node_feed(node, format, scenes, count);
    while (count > 0)
        image_free(&scenes[--count]);
}

static void show_darkness(int node, uint32_t format)
{
    struct image black = image_new(SCENE_WIDTH, SCENE_HEIGHT, 3);
    node_feed(node, format, &black, 1);
    image_free(&black);
}

/* Returns the seconds from Enter to the result. */
static double assert_login_gives(int wanted, const char *reason)
{
    login = (struct login){.arguments = "debug"};
    double start = clock_now();
    int result = log_in(&login);
    double seconds = clock_now() - start;
    print_message("%.2f s: %s%s\n", seconds, login.shown, login.logged);
    assert_int_equal(result, wanted);
    assert_contains(path_of("%s%s", login.shown, login.logged), reason);
    await_processes(NULL, 1);
    return seconds;
}

static void assert_login_fails_in_time(const char *reason)
{
    configure("auto", TIMEOUT_SECONDS);
    assert_true(assert_login_gives(PAM_AUTH_ERR, reason) <= TIMEOUT_SECONDS + GRACE_SECONDS);
}

static int enrol_past_an_unlit_infrared_camera(void **state)
{
    rig_up(state);
    drivers_load(VIVID);
    configure("auto", PATIENT_SECONDS);
    node_narrow(VIVID + 1, V4L2_PIX_FMT_GREY, false);
    show_darkness(VIVID_OUTPUT + 1, V4L2_PIX_FMT_GREY);
    assert_enrols_on("colour", "vivid-000");
    assert_contains(said, "its frames are dark");
    drivers_unload();
    return 0;
}

static int load(void **state)
{
    (void)state;
    drivers_load(VIVID);
    configure("auto", PATIENT_SECONDS);
    assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
    return 0;
}

static int unload(void **state)
{
    (void)state;
    drivers_unload();
    wmlrc("remove", me(), "other", "--yes");
    return 0;
}

static void the_enrolled_person_logs_in_though_the_camera_was_renumbered(void **state)
{
    (void)state;
    drivers_unload();
    drivers_load(RENUMBERED);
    show_person(VIVID_OUTPUT, V4L2_PIX_FMT_YUYV, "s01", false);
    assert_login_gives(PAM_SUCCESS, "attempt: recognised");
    assert_false(node_is_in_use(RENUMBERED));
}

static void a_stranger_does_not(void **state)
{
    (void)state;
    show_person(VIVID_OUTPUT, V4L2_PIX_FMT_YUYV, "s03", false);
    assert_login_fails_in_time("not recognised");
    assert_false(node_is_in_use(VIVID));
}

static void a_look_does_not_work_on_another_camera(void **state)
{
    (void)state;
    show_person(VIVID_OUTPUT + 1, V4L2_PIX_FMT_YUYV, "s01", false);
    configure(node_path(VIVID + 1), PATIENT_SECONDS);
    assert_login_gives(PAM_AUTHINFO_UNAVAIL, "no look was enrolled on this camera");

    assert_int_equal(rename(node_path(VIVID + 1), node_path(VIVID)), 0);
    configure("auto", PATIENT_SECONDS);
    assert_login_gives(PAM_AUTHINFO_UNAVAIL, "no camera with an enrolled look");
    assert_int_equal(rename(node_path(VIVID), node_path(VIVID + 1)), 0);
}

static void a_loopback_device_serves_only_when_it_is_named(void **state)
{
    (void)state;
    show_person(LOOPBACK, V4L2_PIX_FMT_MJPEG, "s01", false);
    assert_int_equal(unlink(node_path(VIVID)) | unlink(node_path(VIVID + 1)), 0);
    assert_int_not_equal(wmlrc("add", me()), 0);
    assert_contains(said, "no camera");

    configure(node_path(LOOPBACK), PATIENT_SECONDS);
    assert_enrols_on("other", "virtual:");
    assert_login_gives(PAM_SUCCESS, "attempt: recognised");
    configure("auto", PATIENT_SECONDS);
    assert_login_gives(PAM_AUTHINFO_UNAVAIL, "no camera");
}

static void a_strobing_infrared_camera_is_preferred_and_logs_in(void **state)
{
    (void)state;
    node_narrow(VIVID + 1, V4L2_PIX_FMT_GREY, false);
    show_person(VIVID_OUTPUT + 1, V4L2_PIX_FMT_GREY, "s01", true);
    assert_enrols_on("other", "vivid-001");
    assert_contains(said, "delivers no colour");
    assert_login_gives(PAM_SUCCESS, "attempt: recognised");
}

static void disconnection_ends_the_attempt(void **state)
{
    (void)state;
    node_inject_fault(VIVID, "Disconnect");
    assert_login_fails_in_time("disconnected");
}

static void eio_ends_the_attempt(void **state)
{
    (void)state;
    node_inject_fault(VIVID, "Inject Fatal Streaming Error");
    assert_login_fails_in_time("Input/output error");
}

static void eio_ends_the_attempt_when_libv4l2_converts(void **state)
{
    node_narrow(VIVID, V4L2_PIX_FMT_SBGGR8, false);
    eio_ends_the_attempt(state);
}

static void silence_ends_the_attempt(void **state)
{
    (void)state;
    node_set(VIVID, "Percentage of Dropped Buffers", 100);
    assert_login_fails_in_time("no frame");
    assert_false(node_is_in_use(VIVID));
}

static void a_refusal_to_start_ends_the_attempt(void **state)
{
    (void)state;
    node_set(VIVID, "Inject VIDIOC_STREAMON Error", 1);
    assert_login_fails_in_time("cannot start");
}

static void a_busy_camera_ends_the_attempt(void **state)
{
    (void)state;
    struct camera *rival = NULL;
    assert_int_equal(
        camera_from_device(node_open(VIVID), &(struct camera_modes){0}, &rival, &(struct error){0}),
        CAMERA_OK);
    assert_login_fails_in_time("in use by another program");
    rival->close(rival);
}

static void a_closed_lid_goes_straight_to_the_password(void **state)
{
    (void)state;
    assert_int_equal(mount("tmpfs", "/proc/acpi", "tmpfs", 0, NULL), 0);
    static const char *const folders[] = {"button", "button/lid", "button/lid/LID0"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        assert_int_equal(mkdir(path_of("/proc/acpi/%s", folders[i]), 0755), 0);
    write_text("/proc/acpi/button/lid/LID0/state", "state:      closed\n");
    assert_true(assert_login_gives(PAM_AUTHINFO_UNAVAIL, "lid is closed") < GRACE_SECONDS);
    assert_int_equal(login.prompts, 0);
    assert_int_equal(umount("/proc/acpi"), 0);
}

static void the_cameras_command_marks_the_choice_of_auto(void **state)
{
    (void)state;
    node_narrow(VIVID + 1, V4L2_PIX_FMT_GREY, false);
    assert_int_equal(wmlrc("cameras"), 0);
    assert_contains(said, "vivid-001-vid-cap\n  auto      first choice, if its frames are lit");
    assert_contains(said, "never, as any user could feed it");

    assert_int_equal(wmlrc("cameras", "--json"), 0);
    json_t *list = json_loads(said, 0, NULL), *device = NULL;
    assert_int_equal(json_array_size(list), 3);
    size_t i = 0;
    json_array_foreach(list, i, device)
        assert_int_equal(json_is_true(json_object_get(device, "preferred")), i == 0);
    json_decref(list);
}

#define camera_test(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(the_enrolled_person_logs_in_though_the_camera_was_renumbered),
        camera_test(a_stranger_does_not),
        camera_test(a_look_does_not_work_on_another_camera),
        camera_test(a_loopback_device_serves_only_when_it_is_named),
        camera_test(a_strobing_infrared_camera_is_preferred_and_logs_in),
        camera_test(disconnection_ends_the_attempt),
        camera_test(eio_ends_the_attempt),
        camera_test(eio_ends_the_attempt_when_libv4l2_converts),
        camera_test(silence_ends_the_attempt),
        camera_test(a_refusal_to_start_ends_the_attempt),
        camera_test(a_busy_camera_ends_the_attempt),
        camera_test(a_closed_lid_goes_straight_to_the_password),
        camera_test(the_cameras_command_marks_the_choice_of_auto),
    };
    return cmocka_run_group_tests(tests, enrol_past_an_unlit_infrared_camera, rig_down);
}
