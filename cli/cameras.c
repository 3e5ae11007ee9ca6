/* wmlrc cameras: the cameras of this machine. */
#include <stdio.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/json.h"
#include "common/base/text.h"
#include "common/devices/devices.h"

/* The one that `auto` tries first at enrolment, or NULL. */
static const struct device *find_preferred(const struct device *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!devices[i].loopback && !devices[i].behind_closed_lid)
            return &devices[i];
    return NULL;
}

static void print_json(const struct device *devices, size_t count)
{
    json_t *list = json_array();
    for (const struct device *device = devices; device < devices + count; device++)
        json_array_append_new(
            list,
            json_pack("{ss ss ss ss sb sb sb sb sb sb sb}", "path", printable(device->path).text,
                      "name", printable(device->name).text, "identity", device->identity, "formats",
                      printable(device->formats).text, "infrared", device->infrared, "loopback",
                      device->loopback, "libcamera", device->libcamera, "emitter_control",
                      device->emitter_unit != 0, "shuttered", device_is_shuttered(device),
                      "behind_closed_lid", device->behind_closed_lid, "preferred",
                      device == find_preferred(devices, count)));
    json_print(list);
}

static const char *use_by_auto(const struct device *device, bool preferred)
{
    if (device->loopback)
        return "never, as any user could feed it";
    if (device->behind_closed_lid)
        return "not while the lid is closed";
    if (!preferred)
        return "if those above cannot be used";
    return "first choice, if its frames are lit";
}

static void print_text(const struct device *devices, size_t count)
{
    struct error missed;
    if (devices_miss_image_processor(devices, count, &missed))
        printf("%s\n%s", printable(missed.text).text, count ? "\n" : "");
    else if (count == 0)
        puts(geteuid() == 0 ? "No camera was found. Check its cable and its privacy switch."
                            : "No camera was found that you may open. Try `sudo wmlrc cameras`.");
    for (const struct device *device = devices; device < devices + count; device++) {
        printf("%s%s  %s\n", device == devices ? "" : "\n", printable(device->path).text,
               printable(device->name).text);
        printf("  kind      %s\n", device->loopback   ? "loopback"
                                   : device->infrared ? "infrared"
                                                      : "colour");
        printf("  formats   %s\n", printable(device->formats).text);
        if (device->emitter_unit)
            puts("  emitter   switched on when the frames are dark");
        if (device_is_shuttered(device))
            puts("  privacy   the switch is closed");
        printf("  identity  %s\n", device->identity);
        printf("  auto      %s\n", use_by_auto(device, device == find_preferred(devices, count)));
    }
}

int command_cameras(int argc, char **argv)
{
    static const struct syntax syntax = {
        .option = &json_option,
        .doc = "List the cameras, and say which one `auto` would enrol from. None is turned on.\v"
               "To enrol on another:\n"
               "  sudo wmlrc add --camera /dev/video2",
    };
    bool as_json = arguments_parse(&syntax, argc, argv).switched;
    struct device devices[DEVICES_MAX];
    size_t count = devices_list(devices);
    (as_json ? print_json : print_text)(devices, count);
    return EXIT_YES;
}
