/* Finding cameras, in a made-up /dev, /sys and /proc. Harmless character devices stand in for the
 * video nodes, and this program answers their ioctls. */
#include <errno.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/devices/place.h"
#include "tests/support/testing.h"

#define CONTROLLER "sys/devices/pci0000:00/0000:00:14.0"

enum { CAPTURE = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING };

static const char *const stand_ins[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                        "/dev/urandom"};

static struct node {
    const char *parent; /* in sysfs */
    int number, index;
    const char *formats;
    uint32_t capabilities;
    int times_asked;
    dev_t device;
} nodes[COUNT_OF(stand_ins)];
static size_t node_count;

static struct device devices[DEVICES_MAX];
static struct error error;

int ioctl(int fd, unsigned long request, ...)
{
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    struct node *node = nodes;
    while (node->device != status.st_rdev)
        assert_true(++node < nodes + node_count);
    node->times_asked++;
    if (request == VIDIOC_QUERYCAP) {
        *(struct v4l2_capability *)argument = (struct v4l2_capability){
            .card = "Webcam", .capabilities = UINT32_MAX, .device_caps = node->capabilities};
        return 0;
    }
    assert_int_equal(request, VIDIOC_ENUM_FMT);
    struct v4l2_fmtdesc *offer = argument;
    errno = EINVAL;
    if (offer->index >= strlen(node->formats) / sizeof offer->pixelformat)
        return -1;
    memcpy(&offer->pixelformat, node->formats + offer->index * sizeof offer->pixelformat,
           sizeof offer->pixelformat);
    return 0;
}

/* The path of a file in the made-up machine, whose folders then exist. */
static const char *prepared(const char *folder, const char *name)
{
    char *path = formatted("%s/%s/%s", place_root, folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    const char *kept = path_of("%s", path);
    free(path);
    return kept;
}

static void set(const char *folder, const char *name, const char *value)
{
    write_text(prepared(folder, name), path_of("%s\n", value));
}

static int boot(void **state)
{
    (void)state;
    static char root[64];
    snprintf(root, sizeof root, "%s", scratch("machine"));
    place_root = root;
    remove_tree(root);
    node_count = 0;
    set(CONTROLLER "/usb1", "devpath", "0");
    set(CONTROLLER "/usb3", "devpath", "0");
    return 0;
}

/* Returns the folder of its interface. */
static const char *plug_in(const char *folder, const char *removable, const char *serial)
{
    set(folder, "devpath", strrchr(folder, '-') + 1);
    set(folder, "removable", removable);
    set(folder, "idVendor", "046d");
    set(folder, "idProduct", "085e");
    if (serial)
        set(folder, "serial", serial);
    set(folder, "video/bInterfaceNumber", "02");
    return path_of("%s/video", folder);
}

static void add(struct node node)
{
    const char *stand_in = stand_ins[node_count], *name = path_of("video%d", node.number);
    const char *folder = path_of("%s/video4linux/%s", node.parent, name);
    set(folder, "name", "Web cam");
    set(folder, "index", path_of("%d", node.index));
    struct stat status;
    assert_int_equal(stat(stand_in, &status), 0);
    node.device = status.st_rdev;
    node.capabilities = node.capabilities ? node.capabilities : CAPTURE;
    node.formats = node.formats ? node.formats : "YUYV";
    const char *number = path_of("%u:%u", major(node.device), minor(node.device));
    assert_int_equal(symlink(path_of("../../../%s", folder), prepared("sys/dev/char", number)), 0);
    assert_int_equal(symlink(stand_in, prepared("dev", name)), 0);
    nodes[node_count++] = node;
}

static void only_nodes_that_capture_are_listed(void **state)
{
    (void)state;
    assert_int_equal(devices_list(devices), 0);
    add((struct node){"sys/devices/platform/a", 0, .capabilities = V4L2_CAP_META_CAPTURE});
    add((struct node){"sys/devices/platform/b", 1, .capabilities = CAPTURE | V4L2_CAP_TOUCH});
    add((struct node){"sys/devices/platform/c", 2, .capabilities = CAPTURE | V4L2_CAP_IO_MC});
    add((struct node){"sys/devices/platform/d", 200, .formats = "MJPGY16 YUYV"});
    assert_int_equal(devices_list(devices), 1);
    assert_contains(devices[0].path, "/dev/video200");
    assert_string_equal(devices[0].name, "Webcam");
    assert_string_equal(devices[0].formats, "MJPG Y16 YUYV");
    assert_false(devices[0].infrared || devices[0].loopback);
    assert_false(device_describe(prepared("dev", "video0"), devices, &error));
    assert_contains(error.text, "does not capture video");
}

static void infrared_comes_first_and_loopback_last(void **state)
{
    (void)state;
    add((struct node){"sys/devices/virtual", 0, .formats = "GREY"});
    add((struct node){"sys/devices/platform/a", 1,
                      .capabilities = CAPTURE | V4L2_CAP_VIDEO_OUTPUT});
    add((struct node){"sys/devices/platform/b", .number = 10});
    add((struct node){"sys/devices/platform/c", .number = 9});
    add((struct node){"sys/devices/platform/d", 11, .formats = "GREYY10 "});
    static const char *const order[] = {"video11", "video9", "video10", "video0", "video1"};
    assert_int_equal(devices_list(devices), COUNT_OF(order));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_string_equal(basename(devices[i].path), order[i]);
        assert_int_equal(devices[i].loopback, i >= 3);
    }
    assert_true(devices[0].infrared);
}

static const char *identity_when(const char *folder, const char *removable, const char *serial,
                                 int number)
{
    boot(NULL);
    add((struct node){plug_in(folder, removable, serial), .number = number});
    assert_int_equal(devices_list(devices), 1);
    return devices[0].identity;
}

static void a_camera_with_a_serial_number_may_move(void **state)
{
    (void)state;
    const char *identity = "usb:046d:085e:02.0:serial:A1__2J_";
    assert_string_equal(identity_when(CONTROLLER "/usb1/1-2", "removable", "A1\033[2J/", 0),
                        identity);
    assert_string_equal(identity_when(CONTROLLER "/usb3/3-4", "unknown", "A1\033[2J/", 70),
                        identity);
}

static void other_cameras_go_by_their_port_whatever_its_bus_number(void **state)
{
    (void)state;
    const char *identity = "usb:046d:085e:02.0:port:0000:00:14.0-2";
    assert_string_equal(identity_when(CONTROLLER "/usb1/1-2", "removable", NULL, 0), identity);
    assert_string_equal(identity_when(CONTROLLER "/usb3/3-2", "fixed", "0001", 70), identity);
    assert_string_not_equal(identity_when(CONTROLLER "/usb1/1-3", "removable", NULL, 0), identity);
}

static bool is_identity(const char *identity, const void *wanted)
{
    return strcmp(identity, wanted) == 0;
}

static void a_search_by_identity_wakes_no_other_node(void **state)
{
    (void)state;
    add((struct node){plug_in(CONTROLLER "/usb1/1-2", "removable", "A1"), 0, .index = 0});
    add((struct node){plug_in(CONTROLLER "/usb1/1-2", "removable", "A1"), 2, .index = 2});
    assert_int_equal(devices_list_some(is_identity, "usb:046d:085e:02.2:serial:A1", devices), 1);
    assert_contains(devices[0].path, "/dev/video2");
    assert_int_equal(nodes[0].times_asked, 0);
}

static void a_closed_lid_hides_only_the_built_in_camera(void **state)
{
    (void)state;
    add((struct node){plug_in(CONTROLLER "/usb1/1-1", "fixed", NULL), .number = 0});
    plug_in(CONTROLLER "/usb1/1-2", "removable", "monitor");
    add((struct node){plug_in(CONTROLLER "/usb1/1-2/1-2.1", "fixed", NULL), .number = 1});
    static const char *const states[] = {NULL, "state:      open", "state:      closed"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (states[i])
            set("proc/acpi/button/lid/LID0", "state", states[i]);
        assert_int_equal(devices_list(devices), 2);
        assert_int_equal(devices[0].behind_closed_lid, i == 2);
        assert_false(devices[1].behind_closed_lid);
    }
}

static void what_is_no_video_node_is_refused_unopened(void **state)
{
    (void)state;
    set("dev", "file", "");
    assert_false(device_describe(prepared("dev", "file"), devices, &error));
    assert_contains(error.text, "is not a camera");
    assert_false(device_describe(stand_ins[0], devices, &error));
    assert_contains(error.text, "is not a camera");
    assert_false(device_describe(prepared("dev", "video7"), devices, &error));
    assert_contains(error.text, "video7: No such file");
}

static void a_node_that_became_another_camera_is_not_opened(void **state)
{
    (void)state;
    identity_when(CONTROLLER "/usb1/1-2", "removable", "A1", 0);
    char long_name[DEVICE_TEXT_SIZE] = {0};
    const char *link = prepared("dev/v4l/by-id", memset(long_name, 'x', sizeof long_name - 1));
    assert_int_equal(symlink("../../video0", link), 0);
    struct device enrolled;
    assert_true(device_describe(link, &enrolled, &error));
    assert_int_equal(close(device_open(&enrolled, &error)), 0);

    identity_when(CONTROLLER "/usb1/1-2", "removable", "B2", 0);
    assert_int_equal(device_open(&enrolled, &error), -1);
    assert_contains(error.text, "another camera");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_nodes_that_capture_are_listed, boot),
        cmocka_unit_test_setup(infrared_comes_first_and_loopback_last, boot),
        cmocka_unit_test_setup(a_camera_with_a_serial_number_may_move, boot),
        cmocka_unit_test_setup(other_cameras_go_by_their_port_whatever_its_bus_number, boot),
        cmocka_unit_test_setup(a_search_by_identity_wakes_no_other_node, boot),
        cmocka_unit_test_setup(a_closed_lid_hides_only_the_built_in_camera, boot),
        cmocka_unit_test_setup(what_is_no_video_node_is_refused_unopened, boot),
        cmocka_unit_test_setup(a_node_that_became_another_camera_is_not_opened, boot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
