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
            json_pack("{ss ss ss ss sb sb sb sb}", "path", printable(device->path).text, "name",
                      printable(device->name).text, "identity", device->identity, "formats",
                      printable(device->formats).text, "infrared", device->infrared, "loopback",
                      device->loopback, "behind_closed_lid", device->behind_closed_lid, "preferred",
                      device == find_preferred(devices, count)));
    json_print(list);
}

static const char *standing(const struct device *device, bool preferred)
{
    if (device->loopback)
        return "never, as any user could feed it";
    if (device->behind_closed_lid)
        return "not while the lid is closed";
    if (!preferred)
        return "if those above cannot be used";
    return device->infrared ? "first choice, if its frames are lit" : "first choice";
}

static void print_text(const struct device *devices, size_t count)
{
    if (count == 0)
        puts(geteuid() == 0 ? "No camera was found. Check its cable and its privacy switch."
                            : "No camera was found that you may open. Try `sudo wmlrc cameras`.");
    for (const struct device *device = devices; device < devices + count; device++) {
        printf("%s%s  %s\n", device == devices ? "" : "\n", printable(device->path).text,
               printable(device->name).text);
        printf("  kind      %s\n", device->loopback   ? "loopback"
                                   : device->infrared ? "infrared"
                                                      : "colour");
        printf("  formats   %s\n", printable(device->formats).text);
        printf("  identity  %s\n", device->identity);
        printf("  auto      %s\n", standing(device, device == find_preferred(devices, count)));
    }
}

int command_cameras(int argc, char **argv)
{
    static const struct syntax syntax = {
        .option = &json_option,
        .doc = "List the cameras, and say which one `auto` would enrol from. None is turned on.\v"
               "To choose another, put its path in wmlrc.conf and enrol again:\n"
               "  camera = { device = \"/dev/video2\"; };",
    };
    bool as_json = arguments_parse(&syntax, argc, argv).switched;
    struct device devices[DEVICES_MAX];
    size_t count = devices_list(devices);
    (as_json ? print_json : print_text)(devices, count);
    return EXIT_YES;
}
