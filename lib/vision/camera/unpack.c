#include "vision/camera/unpack.h"

#include <string.h>

#include "vision/image/codec.h"

enum { FRAME_SIDE_MAX = 8192, CHROMA_ZERO = 128, GAIN_BITS = 6 };

bool unpacker_init(struct unpacker *unpacker, const struct v4l2_pix_format *picture,
                   struct error *error)
{
    const struct format *format = format_find(picture->pixelformat);
    if (!format)
        return FAIL(error, "the camera offers no format that can be read");
    if (picture->width < 2 || picture->width > FRAME_SIDE_MAX || picture->height < 2 ||
        picture->height > FRAME_SIDE_MAX)
        return FAIL(error, "the camera's frames are %ux%u, and a side must be 2 to %d pixels",
                    picture->width, picture->height, FRAME_SIDE_MAX);
    size_t row_size = (size_t)picture->width * format->bytes;
    *unpacker = (struct unpacker){
        .format = format,
        .width = (int)picture->width,
        .height = (int)picture->height,
        .stride = picture->bytesperline > row_size ? picture->bytesperline : row_size,
        .full_range = picture->quantization == V4L2_QUANTIZATION_FULL_RANGE ||
                      (picture->quantization == V4L2_QUANTIZATION_DEFAULT &&
                       picture->colorspace == V4L2_COLORSPACE_JPEG),
    };
    return true;
}

static const uint8_t *row_at(const struct unpacker *unpacker, const uint8_t *bytes, int y)
{
    return bytes + (size_t)y * unpacker->stride;
}

static unsigned wide_sample(const uint8_t *row, int x)
{
    uint16_t sample = 0;
    memcpy(&sample, row + 2 * x, sizeof sample);
    return sample;
}

/* Some cameras keep ten or twelve bits at the low end of Y16. The whole stream so far is judged, so
 * that the dark frames of a true 16-bit camera stay dark. */
static int bits_in_use(struct unpacker *unpacker, const uint8_t *bytes)
{
    if (unpacker->format->bits < 16)
        return unpacker->format->bits;
    unsigned seen = unpacker->bits_seen;
    for (int y = 0; y < unpacker->height; y++)
#pragma omp simd reduction(| : seen)
        for (int x = 0; x < unpacker->width; x++)
            seen |= wide_sample(row_at(unpacker, bytes, y), x);
    unpacker->bits_seen = seen;
    bool low_end_used = seen % (1 << 4) != 0;
    return !low_end_used || seen >> 12 ? 16 : seen >> 10 ? 12 : 10;
}

static struct image unpack_grey(struct unpacker *unpacker, const uint8_t *bytes)
{
    int width = unpacker->width, shift = bits_in_use(unpacker, bytes) - 8;
    struct image frame = image_new(width, unpacker->height, 1);
    uint8_t *out = frame.pixels;
    for (int y = 0; y < frame.height; y++, out += width) {
        const uint8_t *row = row_at(unpacker, bytes, y);
        if (unpacker->format->bytes == 1)
            memcpy(out, row, (size_t)width);
        else
#pragma omp simd
            for (int x = 0; x < width; x++)
                out[x] = (uint8_t)(wide_sample(row, x) >> shift);
    }
    return frame;
}

static struct image unpack_rgb(const struct unpacker *unpacker, const uint8_t *bytes)
{
    struct image frame = image_new(unpacker->width, unpacker->height, 3);
    const struct format format = *unpacker->format;
    uint8_t *out = frame.pixels;
    for (int y = 0; y < frame.height; y++) {
        const uint8_t *in = row_at(unpacker, bytes, y);
        for (int x = 0; x < frame.width; x++, in += format.bytes) {
            *out++ = in[format.order[0]];
            *out++ = in[format.order[1]];
            *out++ = in[format.order[2]];
        }
    }
    return frame;
}

/* Where one row's samples begin, and the bytes from each to the next. */
struct yuv_row {
    const uint8_t *luma, *blue, *red;
    int luma_step, chroma_step;
};

static struct yuv_row find_yuv_row(const struct unpacker *unpacker, const uint8_t *bytes, int y)
{
    const uint8_t *order = unpacker->format->order, *row = row_at(unpacker, bytes, y);
    if (unpacker->format->layout == LAYOUT_YUV_PACKED)
        return (struct yuv_row){row + order[0], row + order[1], row + order[2], 2, 4};
    const uint8_t *chroma = row_at(unpacker, bytes, unpacker->height);
    if (unpacker->format->layout == LAYOUT_YUV_PAIRED) {
        chroma = row_at(unpacker, chroma, y / 2);
        return (struct yuv_row){row, chroma + order[1], chroma + order[2], 1, 2};
    }
    size_t stride = unpacker->stride / 2, plane = stride * (size_t)(unpacker->height / 2);
    chroma += stride * (size_t)(y / 2);
    return (struct yuv_row){row, chroma + order[1] * plane, chroma + order[2] * plane, 1, 1};
}

/* BT.601, in fixed point. */
struct yuv_gains {
    int black, luma, red, green_by_red, green_by_blue, blue;
};

static uint8_t level(int scaled)
{
    scaled >>= GAIN_BITS;
    return (uint8_t)(scaled < 0 ? 0 : scaled > UINT8_MAX ? UINT8_MAX : scaled);
}

static void convert_yuv_row(struct yuv_row row, struct yuv_gains gains, int width, uint8_t *out)
{
    const int offset = (1 << (GAIN_BITS - 1)) - gains.black * gains.luma;
    for (int x = 0; x < width; x += 2, row.blue += row.chroma_step, row.red += row.chroma_step) {
        int u = *row.blue - CHROMA_ZERO, v = *row.red - CHROMA_ZERO;
        int red = gains.red * v, blue = gains.blue * u;
        int green = gains.green_by_red * v + gains.green_by_blue * u;
#pragma GCC unroll 2
        for (int twin = 0; twin < 2; twin++, row.luma += row.luma_step) {
            int luma = *row.luma * gains.luma + offset;
            *out++ = level(luma + red);
            *out++ = level(luma + green);
            *out++ = level(luma + blue);
        }
    }
}

/* An odd last row or column has no chroma of its own, and is left out. */
static struct image unpack_yuv(const struct unpacker *unpacker, const uint8_t *bytes)
{
    static const struct yuv_gains limited = {16, 75, 102, -52, -25, 129};
    static const struct yuv_gains full = {0, 64, 90, -46, -22, 113};
    struct image frame = image_new(unpacker->width & ~1, unpacker->height & ~1, 3);
    for (int y = 0; y < frame.height; y++)
        convert_yuv_row(find_yuv_row(unpacker, bytes, y), unpacker->full_range ? full : limited,
                        frame.width, frame.pixels + 3 * y * frame.width);
    return frame;
}

static size_t frame_size(const struct unpacker *unpacker)
{
    enum layout layout = unpacker->format->layout;
    int rows = unpacker->height;
    if (layout == LAYOUT_YUV_PAIRED || layout == LAYOUT_YUV_PLANAR)
        rows += rows / 2;
    return unpacker->stride * (size_t)rows;
}

bool unpack(struct unpacker *unpacker, const uint8_t *bytes, size_t size, struct image *frame,
            struct error *error)
{
    enum layout layout = unpacker->format->layout;
    if (layout == LAYOUT_JPEG)
        return image_decode(bytes, size, IMAGE_FRAME_SIDE, frame, error);
    if (size < frame_size(unpacker))
        return FAIL(error, "a frame has %zu of its %zu bytes", size, frame_size(unpacker));
    *frame = layout == LAYOUT_GREY  ? unpack_grey(unpacker, bytes)
             : layout == LAYOUT_RGB ? unpack_rgb(unpacker, bytes)
                                    : unpack_yuv(unpacker, bytes);
    return true;
}
