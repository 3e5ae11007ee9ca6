#include "vision/camera/mode.h"

#include <libv4l2.h>
#include <math.h>

#include "common/devices/formats.h"

enum { WANTED_WIDTH = 640, WANTED_HEIGHT = 480 };

/* Costs are in doublings of the work that a frame takes. */
static const double COST_OF_HALVING_PIXELS = 3, COST_OF_HALVING_RATE = 2, COST_OF_JPEG = 0.5,
                    COST_OF_GREY = 100;

struct search {
    int fd;
    double least_cost;
    struct v4l2_pix_format best;
};

/* The top rate of a mode, as far as it matters. A driver that does not say is taken to be quick. */
static double frames_per_second(int fd, const struct v4l2_pix_format *mode)
{
    double top = 0;
    struct v4l2_frmivalenum entry = {
        .pixel_format = mode->pixelformat, .width = mode->width, .height = mode->height};
    for (; v4l2_ioctl(fd, VIDIOC_ENUM_FRAMEINTERVALS, &entry) == 0; entry.index++) {
        struct v4l2_fract interval =
            entry.type == V4L2_FRMIVAL_TYPE_DISCRETE ? entry.discrete : entry.stepwise.min;
        top = fmax(top, (double)interval.denominator / interval.numerator);
    }
    return top > 0 ? fmin(top, MODE_FRAMES_PER_SECOND) : MODE_FRAMES_PER_SECOND;
}

static void consider(struct search *search, const struct format *format, uint32_t width,
                     uint32_t height)
{
    struct v4l2_pix_format mode = {
        .width = width, .height = height, .pixelformat = format->code, .field = V4L2_FIELD_ANY};
    double doublings = log2((double)width * height / (WANTED_WIDTH * WANTED_HEIGHT));
    double cost = doublings >= 0 ? doublings : -doublings * COST_OF_HALVING_PIXELS;
    cost += format->layout == LAYOUT_JPEG ? COST_OF_JPEG : 0;
    cost += format->layout == LAYOUT_GREY ? COST_OF_GREY : 0;
    cost +=
        log2(MODE_FRAMES_PER_SECOND / frames_per_second(search->fd, &mode)) * COST_OF_HALVING_RATE;
    if (cost < search->least_cost) {
        search->least_cost = cost;
        search->best = mode;
    }
}

static void consider_sizes(struct search *search, const struct format *format)
{
    struct v4l2_frmsizeenum size = {.pixel_format = format->code};
    for (; v4l2_ioctl(search->fd, VIDIOC_ENUM_FRAMESIZES, &size) == 0 &&
           size.type == V4L2_FRMSIZE_TYPE_DISCRETE;
         size.index++)
        consider(search, format, size.discrete.width, size.discrete.height);
    if (size.index == 0) /* the driver will round to a size that it has */
        consider(search, format, WANTED_WIDTH, WANTED_HEIGHT);
}

bool mode_choose(int fd, struct v4l2_pix_format *chosen)
{
    struct search search = {.fd = fd, .least_cost = INFINITY};
    struct v4l2_fmtdesc offer = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; v4l2_ioctl(fd, VIDIOC_ENUM_FMT, &offer) == 0; offer.index++) {
        const struct format *format = format_find(offer.pixelformat);
        if (format)
            consider_sizes(&search, format);
    }
    *chosen = search.best;
    return isfinite(search.least_cost);
}
