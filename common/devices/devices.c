#include "common/devices/devices.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/devices/formats.h"
#include "common/devices/libcamera.h"
#include "common/devices/place.h"

enum { OPEN_FLAGS = O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY };

/* Known before a path is opened, since merely opening some other devices sets them going. */
static bool locate(const char *path, struct place *place, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "%s: %m", path);
    return (S_ISCHR(status.st_mode) && place_find(status.st_rdev, place)) ||
           FAIL(error, "%s is not a camera; `wmlrc cameras` lists them", path);
}

static void list_formats(int fd, struct device *device)
{
    bool grey = false, colour = false;
    struct v4l2_fmtdesc offer = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; ioctl(fd, VIDIOC_ENUM_FMT, &offer) == 0; offer.index++) {
        const struct format *format = format_find(offer.pixelformat);
        grey |= format && format->layout == LAYOUT_GREY;
        colour |= format && format->layout != LAYOUT_GREY;

        char code[sizeof offer.pixelformat + 1] = {0};
        memcpy(code, &(uint32_t){offer.pixelformat & INT32_MAX}, sizeof offer.pixelformat);
        code[strcspn(code, " ")] = '\0';
        size_t used = strlen(device->formats), left = sizeof device->formats - used;
        if (left > sizeof code)
            snprintf(device->formats + used, left, "%s%s", used ? " " : "", code);
    }
    device->infrared = grey && !colour;
}

/* Flags. An image processor has dozens of nodes, none of use until its pipeline is set up, so they
 * serve only an administrator who has done that and names one. */
enum { NODE_CAPTURES = 1, NODE_OF_PROCESSOR = 2 };

/* Returns the node's flags, and sets the error unless it captures video. */
static int interrogate(int fd, struct device *device, struct error *error)
{
    struct v4l2_capability about = {0};
    if (ioctl(fd, VIDIOC_QUERYCAP, &about) != 0) {
        error_set(error, "%s does not answer: %m", device->path);
        return 0;
    }
    snprintf(device->name, sizeof device->name, "%.*s", (int)sizeof about.card, about.card);
    device->loopback |= (about.device_caps & V4L2_CAP_VIDEO_OUTPUT) ||
                        memmem(about.driver, sizeof about.driver, "loopback", strlen("loopback"));
    list_formats(fd, device);
    const uint32_t wanted = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    int flags = about.device_caps & V4L2_CAP_IO_MC ? NODE_OF_PROCESSOR : 0;
    if ((about.device_caps & (wanted | V4L2_CAP_TOUCH)) == wanted)
        return flags | NODE_CAPTURES;
    error_set(error, "%s does not capture video; `wmlrc cameras` lists what does", device->path);
    return flags;
}

static int describe(const char *path, const struct place *place, struct device *device,
                    struct error *error)
{
    *device = (struct device){
        .loopback = place->virtual,
        .behind_closed_lid = place->built_in && place_lid_is_closed(),
    };
    text_copy(device->identity, sizeof device->identity, place->identity);
    char *node = realpath(path, NULL); /* links under /dev/v4l can be longer than a path's room */
    text_copy(device->path, sizeof device->path,
              node && strlen(path) >= sizeof device->path ? node : path);
    free(node);
    int fd = open(path, OPEN_FLAGS);
    if (fd < 0) {
        error_set(error, "%s: %m", path);
        return 0;
    }
    int flags = interrogate(fd, device, error);
    close(fd);
    /* A unit that several streams share is for the infrared one among them. */
    if (device->infrared || place->emitter.streams == 1)
        device->emitter_unit = place->emitter.id;
    return flags;
}

bool device_describe(const char *path, struct device *device, struct error *error)
{
    if (libcamera_is_named(path))
        return libcamera_describe(path, device, error);
    struct place place;
    return locate(path, &place, error) && (describe(path, &place, device, error) & NODE_CAPTURES);
}

static int is_video_node(const struct dirent *entry)
{
    return strncmp(entry->d_name, "video", strlen("video")) == 0;
}

static int rank(const struct device *device)
{
    return device->loopback ? 2 : device->infrared ? 0 : 1;
}

/* Keeps the list in order of rank, and within a rank in order of arrival. */
static void insert(struct device *devices, size_t count, const struct device *device)
{
    for (; count > 0 && rank(&devices[count - 1]) > rank(device); count--)
        devices[count] = devices[count - 1];
    devices[count] = *device;
}

struct search {
    bool (*wanted)(const char *identity, const void *context); /* NULL wants all */
    const void *context;
    struct device *devices;
    size_t count;
    struct device processor; /* an image processor's first node; its path is empty without one */
};

static void visit(struct search *search, const char *path)
{
    struct place place;
    struct device device;
    struct error ignored;
    if (search->count == DEVICES_MAX || !locate(path, &place, &ignored) ||
        (search->wanted && !search->wanted(place.identity, search->context)))
        return;
    int flags = describe(path, &place, &device, &ignored);
    if (flags == NODE_CAPTURES)
        insert(search->devices, search->count++, &device);
    else if ((flags & NODE_OF_PROCESSOR) && !search->processor.path[0])
        search->processor = device;
}

/* Visits the nodes in the order of their numbers. */
static void scan(struct search *search)
{
    char *folder = formatted("%s/dev", place_root);
    struct dirent **nodes = NULL;
    int node_count = scandir(folder, &nodes, is_video_node, versionsort);
    for (int i = 0; i < node_count; i++) {
        char *path = formatted("%s/%s", folder, nodes[i]->d_name);
        visit(search, path);
        free(path);
        free(nodes[i]);
    }
    free(nodes);
    free(folder);
}

size_t devices_list_some(bool (*wanted)(const char *identity, const void *context),
                         const void *context, struct device devices[DEVICES_MAX])
{
    struct search search = {.wanted = wanted, .context = context, .devices = devices};
    scan(&search);
    return search.count;
}

size_t devices_list(struct device devices[DEVICES_MAX])
{
    struct search search = {.devices = devices};
    scan(&search);
    if (!search.processor.path[0])
        return search.count;
    struct device more[DEVICES_MAX];
    size_t count = libcamera_list(more, DEVICES_MAX - search.count, &(struct error){0});
    for (size_t i = 0; i < count; i++)
        insert(devices, search.count++, &more[i]);
    return search.count;
}

bool devices_miss_image_processor(const struct device *devices, size_t count, struct error *why)
{
    for (size_t i = 0; i < count; i++)
        if (devices[i].libcamera)
            return false;
    struct device others[DEVICES_MAX];
    struct search search = {.devices = others};
    scan(&search);
    if (!search.processor.path[0] || libcamera_list(others, 1, why) > 0)
        return false;
    error_set(why, "%s is an image processor (%s): %s", search.processor.path,
              search.processor.name, why->text);
    return true;
}

int device_open(const struct device *device, struct error *error)
{
    int fd = open(device->path, OPEN_FLAGS);
    if (fd < 0) {
        error_set(error, "%s: %m", device->path);
        return -1;
    }
    struct stat status;
    struct place place;
    if (fstat(fd, &status) == 0 && place_find(status.st_rdev, &place) &&
        strcmp(place.identity, device->identity) == 0)
        return fd;
    error_set(error, "%s has just become another camera; try again", device->path);
    close(fd);
    return -1;
}

bool device_is_shuttered(const struct device *device)
{
    int fd = device->libcamera ? -1 : device_open(device, &(struct error){0});
    if (fd < 0)
        return false;
    struct v4l2_control privacy = {.id = V4L2_CID_PRIVACY};
    bool shuttered = ioctl(fd, VIDIOC_G_CTRL, &privacy) == 0 && privacy.value;
    close(fd);
    return shuttered;
}
