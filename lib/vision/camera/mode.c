#include "vision/camera/mode.h"

#include <libv4l2.h>
#include <linux/videodev2.h>
#include <math.h>
#include <string.h>

#include "common/devices/formats.h"

enum { WANTED_WIDTH = 640, WANTED_HEIGHT = 480, OFFERS_MAX = 256 };

/* Costs are in doublings of the work that a frame takes. */
static const double COST_OF_HALVING_PIXELS = 3, COST_OF_HALVING_RATE = 2, COST_OF_JPEG = 0.5,
                    COST_OF_GREY = 100;

/* A format that gives snow at one size mostly does at all, so each candidate makes the other sizes
 * of its format dearer. */
static const double COST_OF_REPEATED_FORMAT = 2;

struct offers {
    size_t count;
    struct offer {
        struct camera_mode mode;
        double cost;
    } list[OFFERS_MAX];
};

/* The top rate of a mode, as far as it matters. A driver that does not say is taken to be quick. */
static double frames_per_second(int fd, struct camera_mode mode)
{
    double top = 0;
    struct v4l2_frmivalenum entry = {
        .pixel_format = mode.format, .width = mode.width, .height = mode.height};
    for (; v4l2_ioctl(fd, VIDIOC_ENUM_FRAMEINTERVALS, &entry) == 0; entry.index++) {
        struct v4l2_fract interval =
            entry.type == V4L2_FRMIVAL_TYPE_DISCRETE ? entry.discrete : entry.stepwise.min;
        top = fmax(top, (double)interval.denominator / interval.numerator);
    }
    return top > 0 ? fmin(top, MODE_FRAMES_PER_SECOND) : MODE_FRAMES_PER_SECOND;
}

static void add_offer(int fd, const struct format *format, uint32_t width, uint32_t height,
                      struct offers *offers)
{
    struct camera_mode mode = {format->code, width, height};
    double doublings = log2((double)width * height / (WANTED_WIDTH * WANTED_HEIGHT));
    double cost = doublings >= 0 ? doublings : -doublings * COST_OF_HALVING_PIXELS;
    cost += format->layout == LAYOUT_JPEG ? COST_OF_JPEG : 0;
    cost += format->layout == LAYOUT_GREY ? COST_OF_GREY : 0;
    cost += log2(MODE_FRAMES_PER_SECOND / frames_per_second(fd, mode)) * COST_OF_HALVING_RATE;
    if (offers->count < OFFERS_MAX && isfinite(cost))
        offers->list[offers->count++] = (struct offer){mode, cost};
}

static void add_sizes(int fd, const struct format *format, struct offers *offers)
{
    struct v4l2_frmsizeenum size = {.pixel_format = format->code};
    for (; v4l2_ioctl(fd, VIDIOC_ENUM_FRAMESIZES, &size) == 0 &&
           size.type == V4L2_FRMSIZE_TYPE_DISCRETE;
         size.index++)
        add_offer(fd, format, size.discrete.width, size.discrete.height, offers);
    if (size.index == 0) /* the driver will round to a size that it has */
        add_offer(fd, format, WANTED_WIDTH, WANTED_HEIGHT, offers);
}

static struct camera_mode take_cheapest(struct offers *offers)
{
    struct offer *cheapest = offers->list, *end = offers->list + offers->count;
    for (struct offer *offer = offers->list; offer < end; offer++)
        if (offer->cost < cheapest->cost)
            cheapest = offer;
    cheapest->cost = INFINITY;
    for (struct offer *offer = offers->list; offer < end; offer++)
        if (offer->mode.format == cheapest->mode.format)
            offer->cost += COST_OF_REPEATED_FORMAT;
    return cheapest->mode;
}

bool modes_list(int fd, struct camera_modes *modes)
{
    struct offers offers = {0};
    struct v4l2_fmtdesc entry = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; v4l2_ioctl(fd, VIDIOC_ENUM_FMT, &entry) == 0; entry.index++) {
        const struct format *format = format_find(entry.pixelformat);
        if (format)
            add_sizes(fd, format, &offers);
    }
    struct camera_mode wanted = modes->in_use;
    *modes = (struct camera_modes){0};
    while (modes->count < offers.count && modes->count < CAMERA_MODES_MAX)
        modes->candidates[modes->count++] = take_cheapest(&offers);
    modes->in_use = modes->candidates[0];
    for (size_t i = 0; i < offers.count; i++)
        if (memcmp(&offers.list[i].mode, &wanted, sizeof wanted) == 0)
            modes->in_use = wanted;
    return modes->count > 0;
}
