#include "common/devices/emitter.h"

#include <fcntl.h>
#include <linux/usb/ch9.h>
#include <linux/usb/video.h>
#include <linux/uvcvideo.h>
#include <linux/videodev2.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/cursor.h"

/* {0F3F95DC-2632-4C4E-92C9-A04782F43BC8} */
static const uint8_t microsoft_unit[16] = {0xdc, 0x95, 0x3f, 0x0f, 0x32, 0x26, 0x4e, 0x4c,
                                           0x92, 0xc9, 0xa0, 0x47, 0x82, 0xf4, 0x3b, 0xc8};

enum { FACE_AUTHENTICATION = 6 };

/* A value is a count and that many entries, each a stream's interface and seven bytes of flags. */
enum { ENTRY_SIZE = 8, ENTRIES_MAX = 8 };
enum { GENERAL = 1, ALTERNATE_ILLUMINATION = 2, BACKGROUND_SUBTRACTION = 4 };

static uint8_t take_byte(struct cursor *cursor)
{
    uint8_t byte = 0;
    cursor_copy(cursor, &byte, 1);
    return byte;
}

/* Takes the rest of an extension unit's descriptor. Returns its id if it has the control, or 0. */
static uint8_t read_extension_unit(struct cursor *body)
{
    uint8_t id = take_byte(body);
    const void *guid = cursor_take(body, sizeof microsoft_unit);
    take_byte(body);                    /* the number of controls */
    cursor_take(body, take_byte(body)); /* the input pins */
    uint8_t bitmap_size = take_byte(body), controls = take_byte(body);
    bool advertised = !body->overrun && memcmp(guid, microsoft_unit, sizeof microsoft_unit) == 0 &&
                      bitmap_size > 0 && (controls & 1 << (FACE_AUTHENTICATION - 1));
    return advertised ? id : 0;
}

struct emitter_unit emitter_find_unit(const uint8_t *descriptors, size_t size, unsigned interface)
{
    struct emitter_unit unit = {0};
    struct cursor all = {.at = descriptors, .left = size};
    bool ours = false;
    for (uint8_t length; (length = take_byte(&all)) > 1;) {
        struct cursor body = {.at = cursor_take(&all, length - 1U), .left = length - 1U};
        if (all.overrun)
            break;
        uint8_t type = take_byte(&body), third = take_byte(&body);
        if (type == USB_DT_INTERFACE) {
            cursor_take(&body, 2); /* the alternate setting and the number of endpoints */
            ours = third == interface && take_byte(&body) == USB_CLASS_VIDEO &&
                   take_byte(&body) == UVC_SC_VIDEOCONTROL;
        } else if (ours && type == USB_DT_CS_INTERFACE && third == UVC_VC_HEADER) {
            cursor_take(&body, 8); /* the version, a length and a clock's frequency */
            unit.streams = take_byte(&body);
        } else if (ours && type == USB_DT_CS_INTERFACE && third == UVC_VC_EXTENSION_UNIT &&
                   unit.id == 0) {
            unit.id = read_extension_unit(&body);
        }
    }
    return unit;
}

struct value {
    uint8_t bytes[1 + ENTRIES_MAX * ENTRY_SIZE];
};

struct control {
    int fd;
    uint8_t unit;
    uint16_t size;
    struct value allowed, original, other;
};

static bool ask(const struct control *control, uint8_t request, void *bytes, uint16_t size)
{
    struct uvc_xu_control_query query = {control->unit, FACE_AUTHENTICATION, request, size, bytes};
    return ioctl(control->fd, UVCIOC_CTRL_QUERY, &query) == 0;
}

/* The specification has the current and the greatest value list the same streams. */
static bool lists_same_streams(const struct control *control)
{
    const uint8_t *original = control->original.bytes, *allowed = control->allowed.bytes;
    size_t end = 1 + (size_t)ENTRY_SIZE * original[0];
    if (original[0] != allowed[0] || end > control->size)
        return false;
    for (size_t entry = 1; entry < end; entry += ENTRY_SIZE)
        if (original[entry] != allowed[entry])
            return false;
    return true;
}

/* Puts every stream that allows it in that mode. False if that changes nothing. */
static bool choose_mode(struct control *control, uint8_t mode)
{
    control->other = control->original;
    for (size_t i = 0; i < control->original.bytes[0]; i++) {
        size_t flags = 2 + i * ENTRY_SIZE;
        if (control->allowed.bytes[flags] & mode)
            control->other.bytes[flags] = mode;
    }
    return memcmp(&control->other, &control->original, sizeof control->other) != 0;
}

static enum emitter_state read_control(struct control *control)
{
    uint8_t abilities = 0;
    if (!ask(control, UVC_GET_INFO, &abilities, sizeof abilities) ||
        !(abilities & UVC_CONTROL_CAP_SET) ||
        !ask(control, UVC_GET_LEN, &control->size, sizeof control->size) ||
        control->size > sizeof control->original ||
        !ask(control, UVC_GET_MAX, &control->allowed, control->size) ||
        !ask(control, UVC_GET_CUR, &control->original, control->size) ||
        !lists_same_streams(control))
        return EMITTER_FIXED;
    if (choose_mode(control, ALTERNATE_ILLUMINATION) ||
        choose_mode(control, BACKGROUND_SUBTRACTION))
        return EMITTER_OFF;
    return choose_mode(control, GENERAL) ? EMITTER_ON : EMITTER_FIXED;
}

enum emitter_state emitter_query(int fd, uint8_t unit)
{
    return read_control(&(struct control){.fd = fd, .unit = unit});
}

/* The child. It inherits the lock on the camera, so the next attempt waits for it. */
static _Noreturn void restore_on_hang_up(struct control *control, const int ends[2])
{
    close(ends[1]);
    char none;
    while (read(ends[0], &none, 1) > 0)
        continue;
    ioctl(control->fd, VIDIOC_STREAMOFF, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE});
    _exit(!ask(control, UVC_SET_CUR, &control->original, control->size));
}

int emitter_switch(int fd, uint8_t unit, struct error *error)
{
    struct control control = {.fd = fd, .unit = unit};
    if (read_control(&control) == EMITTER_FIXED) {
        error_set(error, "the infrared emitter's control no longer answers");
        return -1;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set(error, "cannot make a pipe: %m");
        return -1;
    }
    /* Stopping the service signals all of its processes, and the child must outlive that. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child == 0)
        restore_on_hang_up(&control, ends);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[0]);
    if (child > 0 && ask(&control, UVC_SET_CUR, &control.other, control.size))
        return ends[1];
    error_set(error, "the infrared emitter cannot be switched on: %m");
    close(ends[1]);
    return -1;
}
