#include "tests/support/fake/computer.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/devices/libcamera.h"
#include "tests/support/rig.h"

#define CONTROLLER "pci0000:00/0000:00:14.0"

enum { MEMORY_MAJOR = 1, PROCESSOR_NODES = 32 };

/* Harmless devices lend their numbers to the video nodes. */
static const struct {
    const char *name;
    unsigned minor;
} lenders[] = {{"zero", 5}, {"full", 7}, {"random", 8}, {"urandom", 9}, {"null", 3}};

static size_t lent;

static void make_node(const char *name, unsigned minor)
{
    const char *path = path_of("/dev/%s", name);
    assert_int_equal(mknod(path, S_IFCHR, makedev(MEMORY_MAJOR, minor)) | chmod(path, 0666), 0);
}

int computer_up(void **state)
{
    static bool apart;
    webcams_reset();
    lent = 0;
    if (geteuid() != 0)
        return rig_up(state); /* the test is skipped when it adds a camera */
    assert_true(apart || (unshare(CLONE_NEWNS) == 0 &&
                          mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0));
    apart = true;
    assert_int_equal(mount("tmpfs", "/dev", "tmpfs", 0, "mode=755"), 0);
    assert_int_equal(mount("tmpfs", "/sys/dev/char", "tmpfs", 0, "mode=755"), 0);
    for (size_t i = 0; i < COUNT_OF(lenders); i++)
        make_node(lenders[i].name, lenders[i].minor);
    rig_up(state);
    rig_configure("camera = { device = \"auto\"; }; timeout = 30;", NULL);
    return 0;
}

/* The path of a file among the made-up devices, whose folders then exist. */
static const char *sysfs(const char *folder, const char *name)
{
    char *path = formatted("/sys/dev/char/devices/%s/%s", folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0755);
    }
    const char *kept = path_of("%s", path);
    free(path);
    return kept;
}

static struct webcam *add_node(const char *parent, int number, struct webcam model)
{
    const char *folder = path_of("%s/video4linux/video%d", parent, number);
    write_text(sysfs(folder, "index"), "0\n");
    unsigned minor = lenders[lent++].minor;
    make_node(basename(folder), minor);
    assert_int_equal(
        symlink(sysfs(folder, "."), path_of("/sys/dev/char/%d:%u", MEMORY_MAJOR, minor)), 0);
    return webcam_plug_in(model, path_of("/dev/video%d", number));
}

struct webcam *computer_add(int number, struct webcam model)
{
    need_root();
    const char *device = path_of(CONTROLLER "/usb1/1-%d", number + 1);
    write_text(sysfs(CONTROLLER "/usb1", "devpath"), "0\n");
    write_text(sysfs(device, "devpath"), path_of("%d\n", number + 1));
    write_text(sysfs(device, "idVendor"), "046d\n");
    write_text(sysfs(device, "idProduct"), "085e\n");
    write_text(sysfs(device, "video/bInterfaceNumber"), "02\n");
    controls_describe(&model.controls, sysfs(device, "descriptors"));
    return add_node(path_of("%s/video", device), number, model);
}

void computer_add_image_processor(int first)
{
    need_root();
    add_node("pci0000:00/0000:00:05.0", first,
             (struct webcam){.modes = {{V4L2_PIX_FMT_SGRBG10, 1928, 1088, 30}},
                             .behind_image_processor = true});
    for (int i = 1; i < PROCESSOR_NODES; i++)
        assert_int_equal(link(path_of("/dev/video%d", first), path_of("/dev/video%d", first + i)),
                         0);
}

void computer_hide_helper(void)
{
    const char *helper = path_of("%s/" LIBCAMERA_PROGRAM, build_folder());
    assert_int_equal(mknod("/dev/unopenable", S_IFSOCK, 0), 0);
    assert_true(access(helper, F_OK) != 0 ||
                mount("/dev/unopenable", helper, NULL, MS_BIND, NULL) == 0);
}
