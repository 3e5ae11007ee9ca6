#include "common/devices/place.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum { DESCRIPTORS_BYTES_MAX = 18 + UINT16_MAX }; /* the device's, and one configuration's */

const char *place_root = "";

struct attribute {
    char text[DEVICE_TEXT_SIZE];
};

/* Returns how many bytes were read. The files of sysfs do not know their own size. */
static size_t read_attribute(const char *folder, const char *name, void *bytes, size_t room)
{
    char *path = formatted("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    return size;
}

/* The first line of a file, or nothing. */
static struct attribute attribute(const char *folder, const char *name)
{
    struct attribute value = {0};
    read_attribute(folder, name, value.text, sizeof value.text - 1);
    value.text[strcspn(value.text, "\n")] = '\0';
    return value;
}

static struct emitter_unit find_emitter(const char *folder, const char *interface)
{
    uint8_t *descriptors = allocate(DESCRIPTORS_BYTES_MAX, 1);
    size_t size = read_attribute(folder, "descriptors", descriptors, DESCRIPTORS_BYTES_MAX);
    struct emitter_unit unit =
        emitter_find_unit(descriptors, size, (unsigned)strtoul(interface, NULL, 16));
    free(descriptors);
    return unit;
}

static bool has_attribute(const char *folder, const char *name)
{
    return attribute(folder, name).text[0] != '\0';
}

/* Cuts the last name off the path. False when none is left. */
static bool climb(char *folder)
{
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
    return slash;
}

/* Climbs from a USB device through its hubs to the host controller. Returns whether every port on
 * the way is internal: a monitor's webcam is fixed to the monitor's hub, not to the computer. */
static bool climb_to_controller(char *folder)
{
    bool fixed = true;
    for (; has_attribute(folder, "devpath"); climb(folder)) {
        bool root_hub = strcmp(attribute(folder, "devpath").text, "0") == 0;
        fixed &= root_hub || strcmp(attribute(folder, "removable").text, "fixed") == 0;
    }
    return fixed;
}

/* A built-in camera goes by its port, which a device that copies its serial number cannot take. The
 * port is named from the controller, as bus numbers can change between boots. */
static char *identify_usb(char *folder, const char *index, struct place *place)
{
    struct attribute interface = attribute(folder, "bInterfaceNumber");
    if (interface.text[0])
        climb(folder);
    struct attribute vendor = attribute(folder, "idVendor"), port = attribute(folder, "devpath");
    struct attribute product = attribute(folder, "idProduct"), serial = attribute(folder, "serial");
    place->emitter = find_emitter(folder, interface.text);
    place->built_in = climb_to_controller(folder);
    char *model = formatted("usb:%s:%s:%s.%s", vendor.text, product.text, interface.text, index);
    char *identity = serial.text[0] && !place->built_in
                         ? formatted("%s:serial:%s", model, serial.text)
                         : formatted("%s:port:%s-%s", model, basename(folder), port.text);
    free(model);
    return identity;
}

/* `folder` is the node's own. Its index tells apart the nodes of one piece of hardware. */
static char *identify(char *folder, struct place *place)
{
    struct attribute name = attribute(folder, "name"), index = attribute(folder, "index");
    climb(folder);
    if (strcmp(basename(folder), "video4linux") != 0)
        return NULL;
    climb(folder);
    place->virtual = strcmp(basename(folder), "virtual") == 0;
    if (place->virtual)
        return formatted("virtual:%s", name.text);
    if (has_attribute(folder, "bInterfaceNumber") || has_attribute(folder, "idVendor"))
        return identify_usb(folder, index.text, place);
    place->built_in = true;
    return formatted("board:%s:%s:%s", basename(folder), index.text, name.text);
}

bool place_find(dev_t number, struct place *place)
{
    *place = (struct place){0};
    char *link = formatted("%s/sys/dev/char/%u:%u", place_root, major(number), minor(number));
    char folder[PATH_MAX];
    char *identity = realpath(link, folder) ? identify(folder, place) : NULL;
    free(link);
    if (!identity)
        return false;
    for (char *at = identity; *at; at++) /* a device chooses its own name and serial number */
        if (!isascii(*at) || !(isalnum(*at) || strchr(":.-", *at)))
            *at = '_';
    text_copy(place->identity, sizeof place->identity, identity);
    free(identity);
    return true;
}

bool place_lid_is_closed(void)
{
    char *pattern = formatted("%s/proc/acpi/button/lid/*", place_root);
    glob_t lids = {0};
    bool closed = glob(pattern, 0, NULL, &lids) == 0;
    for (size_t i = 0; closed && i < lids.gl_pathc; i++)
        closed = strstr(attribute(lids.gl_pathv[i], "state").text, "closed");
    globfree(&lids);
    free(pattern);
    return closed;
}
