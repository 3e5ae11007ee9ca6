#include "common/devices/formats.h"

#include <linux/videodev2.h>

#include "common/base/memory.h"

static const struct format formats[] = {
    {V4L2_PIX_FMT_YUYV, LAYOUT_YUV_PACKED, .bytes = 2, .order = {0, 1, 3}},
    {V4L2_PIX_FMT_YVYU, LAYOUT_YUV_PACKED, .bytes = 2, .order = {0, 3, 1}},
    {V4L2_PIX_FMT_UYVY, LAYOUT_YUV_PACKED, .bytes = 2, .order = {1, 0, 2}},
    {V4L2_PIX_FMT_NV12, LAYOUT_YUV_PAIRED, .bytes = 1, .order = {0, 0, 1}},
    {V4L2_PIX_FMT_NV21, LAYOUT_YUV_PAIRED, .bytes = 1, .order = {0, 1, 0}},
    {V4L2_PIX_FMT_YUV420, LAYOUT_YUV_PLANAR, .bytes = 1, .order = {0, 0, 1}},
    {V4L2_PIX_FMT_YVU420, LAYOUT_YUV_PLANAR, .bytes = 1, .order = {0, 1, 0}},
    {V4L2_PIX_FMT_RGB24, LAYOUT_RGB, .bytes = 3, .order = {0, 1, 2}},
    {V4L2_PIX_FMT_BGR24, LAYOUT_RGB, .bytes = 3, .order = {2, 1, 0}},
    {V4L2_PIX_FMT_MJPEG, LAYOUT_JPEG, .bytes = 0},
    {V4L2_PIX_FMT_JPEG, LAYOUT_JPEG, .bytes = 0},
    {V4L2_PIX_FMT_GREY, LAYOUT_GREY, .bytes = 1, .bits = 8},
    {V4L2_PIX_FMT_Y10, LAYOUT_GREY, .bytes = 2, .bits = 10},
    {V4L2_PIX_FMT_Y12, LAYOUT_GREY, .bytes = 2, .bits = 12},
    {V4L2_PIX_FMT_Y16, LAYOUT_GREY, .bytes = 2, .bits = 16},
};

const struct format *format_find(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].code == code)
            return &formats[i];
    return NULL;
}
