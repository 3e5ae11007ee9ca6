/* Logins through the PAM module, enrolld, its worker, the helper and the real libcamera, whose
 * virtual pipeline plays photos. The fake driver supplies an image processor's nodes and udmabuf.
 */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/devices/libcamera.h"
#include "tests/support/fake/computer.h"
#include "tests/support/fake/scenes.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"

#define SETTINGS "/usr/share/libcamera/pipeline/virtual"

/* As ACPI names a laptop's sensor. */
#define FRONT "\\_SB_.PC00.LNK0"

enum { DEVICE_GROUP = 4242, FIRST_SHOWN = 6, PHOTOS_SHOWN = 3 };

static void show(const char *person)
{
    for (int i = 0; i < PHOTOS_SHOWN; i++) {
        const char *frame = path_of(SETTINGS "/frames/%d.jpg", i);
        unlink(frame);
        assert_int_equal(symlink(need_face("gt/%s/%02d.jpg", person, FIRST_SHOWN + i), frame), 0);
    }
}

static int laptop_up(void **state)
{
    computer_up(state);
    computer_add_image_processor(0);
    assert_int_equal(mknod("/dev/udmabuf", S_IFCHR, makedev(1, 3)), 0);
    assert_int_equal(chown("/dev/udmabuf", 0, DEVICE_GROUP) | chmod("/dev/udmabuf", 0660), 0);
    assert_int_equal(mount("tmpfs", SETTINGS, "tmpfs", 0, "mode=755"), 0);
    assert_int_equal(mkdir(SETTINGS "/frames", 0755), 0);
    write_text(SETTINGS "/virtual.yaml", "'" FRONT "':\n"
                                         "  supported_formats:\n"
                                         "  - {width: 1280, height: 960, frame_rates: [30]}\n"
                                         "  frames: {path: '" SETTINGS "/frames/'}\n");
    show("s01");
    return 0;
}

#define laptop_test(name) cmocka_unit_test_setup_teardown(name, laptop_up, rig_down)

static void the_owner_logs_in_and_a_stranger_does_not(void **state)
{
    (void)state;
    assert_int_equal(wmlrc("cameras"), 0);
    assert_contains(said, LIBCAMERA_PREFIX FRONT);
    if (enrol_on(NULL, "front") != 0)
        fail_msg("%s", said);
    assert_string_equal(newest_look()->camera, LIBCAMERA_PREFIX FRONT);
    assert_int_equal(newest_look()->spectrum, SPECTRUM_COLOUR);
    assert_int_equal(log_in(&(struct login){0}), PAM_SUCCESS);
    await_processes(NULL, 1);

    show("s03");
    rig_configure("camera = { device = \"auto\"; }; timeout = 8;", NULL);
    assert_attempt(OUTCOME_NOT_RECOGNISED, "");
}

static void a_camera_can_be_named(void **state)
{
    (void)state;
    assert_int_not_equal(enrol_on(LIBCAMERA_PREFIX "absent", "none"), 0);
    assert_contains(said, "Could not find a camera named");
    assert_int_equal(enrol_on(LIBCAMERA_PREFIX FRONT, "front"), 0);
    rig_configure("camera = { device = \"" LIBCAMERA_PREFIX "\\" FRONT "\"; }; timeout = 30;",
                  NULL);
    assert_attempt(OUTCOME_RECOGNISED, "");
}

static void the_helper_has_no_privileges_and_its_death_admits_nobody(void **state)
{
    (void)state;
    assert_int_equal(enrol_on(NULL, "front"), 0);
    show("s03");
    int service = request_send(REQUEST_ATTEMPT, me());
    await_processes(LIBCAMERA_PROGRAM, 1);
    pid_t helper = 0;
    assert_int_equal(rig_processes(LIBCAMERA_PROGRAM, &helper, 1), 1);
    char status[4096] = {0};
    int fd = file_open(path_of("/proc/%d/status", helper));
    assert_true(read(fd, status, sizeof status - 1) > 0);
    close(fd);
    assert_null(strstr(status, "id:\t0\t"));
    assert_contains(status, path_of("Groups:\t%d \n", DEVICE_GROUP));
    assert_contains(status, "CapPrm:\t0000000000000000");
    assert_contains(status, "NoNewPrivs:\t1");

    kill(helper, SIGKILL);
    assert_int_not_equal(request_finish(service, NULL).outcome, OUTCOME_RECOGNISED);
    await_processes(NULL, 1);
}

static void a_processor_that_libcamera_does_not_know_is_explained(void **state)
{
    (void)state;
    assert_int_equal(unlink(SETTINGS "/virtual.yaml"), 0);
    assert_int_equal(wmlrc("cameras"), 0);
    assert_contains(said, "is an image processor (ipu7): libcamera finds no camera on it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        laptop_test(the_owner_logs_in_and_a_stranger_does_not),
        laptop_test(a_camera_can_be_named),
        laptop_test(the_helper_has_no_privileges_and_its_death_admits_nobody),
        laptop_test(a_processor_that_libcamera_does_not_know_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
