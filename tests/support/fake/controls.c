#include "tests/support/fake/controls.h"

#include <errno.h>
#include <linux/usb/video.h>
#include <linux/uvcvideo.h>
#include <linux/videodev2.h>

#include "tests/support/testing.h"

enum { STREAM_INTERFACE = 3 };

bool controls_give_light(const struct webcam_controls *controls)
{
    return !controls->shuttered && (!controls->lit_by || (controls->lit_by & controls->current));
}

static void record(struct webcam_controls *controls, struct control_write write)
{
    assert_true(controls->write_count < CONTROL_WRITES_MAX);
    controls->writes[controls->write_count] = write;
    controls->write_count++;
}

/* As uvcvideo does, this insists on each request's exact size. */
static int answer_unit(struct webcam_controls *controls, const struct intercepted *call,
                       bool streaming)
{
    const struct uvc_xu_control_query *query = call->argument;
    struct control_write write = {call->request, query->unit, query->selector, {0}, streaming};
    if (query->query == UVC_SET_CUR) {
        intercept_read(call, query->data, write.value, sizeof write.value);
        record(controls, write);
    }
    if (!controls->allowed || query->unit != FACE_UNIT || query->selector != FACE_SELECTOR)
        return ENOENT;
    uint8_t value[FACE_VALUE_SIZE] = {1, STREAM_INTERFACE, controls->current};
    size_t size = sizeof value;
    switch (query->query) {
    case UVC_GET_INFO:
        value[0] = UVC_CONTROL_CAP_GET | (controls->read_only ? 0 : UVC_CONTROL_CAP_SET);
        size = 1;
        break;
    case UVC_GET_LEN:
        value[0] = FACE_VALUE_SIZE;
        value[1] = 0;
        size = 2;
        break;
    case UVC_GET_MAX:
        value[2] = controls->allowed;
        break;
    case UVC_GET_CUR:
    case UVC_SET_CUR:
        break;
    default:
        return EBADRQC;
    }
    if (query->size != size)
        return ENOBUFS;
    if (query->query != UVC_SET_CUR)
        return intercept_write(call, value, query->data, size) ? 0 : EFAULT;
    controls->current = write.value[2];
    return 0;
}

int controls_answer(struct webcam_controls *controls, const struct intercepted *call,
                    bool streaming)
{
    struct v4l2_control *control = call->argument;
    switch (call->request) {
    case UVCIOC_CTRL_QUERY:
        return answer_unit(controls, call, streaming);
    case VIDIOC_G_CTRL:
        control->value = controls->shuttered;
        return control->id == V4L2_CID_PRIVACY ? 0 : EINVAL;
    case VIDIOC_S_CTRL:
    case VIDIOC_S_EXT_CTRLS:
    case UVCIOC_CTRL_MAP:
        record(controls, (struct control_write){.request = call->request});
        return EINVAL;
    default:
        return ENOTTY;
    }
}

void controls_describe(const struct webcam_controls *controls, const char *path)
{
    uint8_t bitmap = controls->allowed && !controls->unadvertised ? 0x26 : 0x06;
    /* clang-format off */
    const uint8_t descriptors[] = {
        /* The device and its configuration. */
        18, 1, 0, 2, 0xef, 2, 1, 64, 0x6d, 0x04, 0x5e, 0x08, 0, 1, 0, 0, 0, 1,
        9, 2, 126, 0, 4, 1, 0, 0x80, 250,
        /* Another camera's video control interface, whose unit has every control. */
        9, 4, 0, 0, 0, 14, 1, 0, 0,
        26, 0x24, 6, FACE_UNIT + 1, 0xdc, 0x95, 0x3f, 0x0f, 0x32, 0x26, 0x4e, 0x4c,
        0x92, 0xc9, 0xa0, 0x47, 0x82, 0xf4, 0x3b, 0xc8, 8, 1, 1, 1, 0xff, 0,
        /* Ours, its header, a vendor's unit and Microsoft's. */
        9, 4, 2, 0, 0, 14, 1, 0, 0,
        13, 0x24, 1, 0x50, 1, 65, 0, 0, 0, 0, 0, 1, STREAM_INTERFACE,
        26, 0x24, 6, FACE_UNIT - 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
        8, 1, 1, 1, 0xff, 0,
        26, 0x24, 6, FACE_UNIT, 0xdc, 0x95, 0x3f, 0x0f, 0x32, 0x26, 0x4e, 0x4c,
        0x92, 0xc9, 0xa0, 0x47, 0x82, 0xf4, 0x3b, 0xc8, 3, 1, 1, 1, bitmap, 0,
        /* Its stream. */
        9, 4, STREAM_INTERFACE, 0, 0, 14, 2, 0, 0,
    };
    /* clang-format on */
    write_file(path, descriptors, sizeof descriptors);
}
