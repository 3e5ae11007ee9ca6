#include "tests/support/card.h"

#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "common/base/memory.h"
#include "tests/support/testing.h"

enum { BARS = 8, SPOTS_A_BAR = 8, TOLERANCE_LEVELS = 5 };

static const uint8_t bars[BARS][3] = {{255, 255, 255}, {255, 255, 0}, {0, 255, 255}, {0, 255, 0},
                                      {255, 0, 255},   {255, 0, 0},   {0, 0, 255},   {0, 0, 0}};

static uint8_t *pixel_at(const struct image *image, int x, int y)
{
    return image->pixels + ((ptrdiff_t)y * image->width + x) * image->channels;
}

struct image card_new(int width, int height)
{
    struct image card = image_new(width, height, 3);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int bar = x * BARS / width;
            memcpy(pixel_at(&card, x, y), bars[y < height / 2 ? bar : BARS - 1 - bar], 3);
        }
    return card;
}

static uint8_t luma_by_bt709(const uint8_t *rgb)
{
    return (uint8_t)((2126 * rgb[0] + 7152 * rgb[1] + 722 * rgb[2]) / 10000);
}

static void assert_band(const struct image *frame, int half, bool reversed,
                        uint8_t (*luma)(const uint8_t *rgb))
{
    for (int y = (4 * half + 1) * frame->height / 8; y < (4 * half + 3) * frame->height / 8; y++)
        for (int spot = 0; spot < BARS * SPOTS_A_BAR; spot++) {
            int bar = spot / SPOTS_A_BAR, centre = (2 * bar + 1) * frame->width / (2 * BARS);
            const uint8_t *seen = pixel_at(frame, centre + spot % SPOTS_A_BAR - SPOTS_A_BAR / 2, y);
            const uint8_t *colour = bars[reversed ? BARS - 1 - bar : bar];
            for (int c = 0; c < (frame->channels == 1 ? 1 : 3); c++) {
                int wanted = frame->channels == 1 ? luma(colour) : colour[c];
                if (abs(seen[c] - wanted) > TOLERANCE_LEVELS)
                    fail_msg("row %d, bar %d, channel %d: %d, not %d", y, bar, c, seen[c], wanted);
            }
        }
}

void assert_card(const struct image *frame)
{
    assert_non_null(frame->pixels);
    assert_band(frame, 0, false, image_luma);
    assert_band(frame, 1, true, image_luma);
}

void assert_bars(const struct image *frame)
{
    assert_non_null(frame->pixels);
    assert_band(frame, 0, false, luma_by_bt709);
    assert_band(frame, 1, false, luma_by_bt709);
}

/* Y, U or V by BT.601, in the range of video. */
static uint8_t yuv(const uint8_t *rgb, char which)
{
    int luma = image_luma(rgb);
    if (which == 'Y')
        return (uint8_t)(16 + (luma * 219 + 127) / 255);
    return (uint8_t)(128 + (which == 'U' ? (rgb[2] - luma) * 496 : (rgb[0] - luma) * 627) / 1000);
}

/* Each letter of a spelling is a byte. Those of a plane's spelling cover `step` pixels of a row. */
static const struct spelling {
    uint32_t format;
    int step, wide_bits;
    const char *first_plane, *chroma_planes[2];
} spellings[] = {
    {V4L2_PIX_FMT_YUYV, 2, 0, "YUyV", {NULL}},    {V4L2_PIX_FMT_YVYU, 2, 0, "YVyU", {NULL}},
    {V4L2_PIX_FMT_UYVY, 2, 0, "UYVy", {NULL}},    {V4L2_PIX_FMT_NV12, 1, 0, "Y", {"UV"}},
    {V4L2_PIX_FMT_NV21, 1, 0, "Y", {"VU"}},       {V4L2_PIX_FMT_YUV420, 1, 0, "Y", {"U", "V"}},
    {V4L2_PIX_FMT_YVU420, 1, 0, "Y", {"V", "U"}}, {V4L2_PIX_FMT_RGB24, 1, 0, "012", {NULL}},
    {V4L2_PIX_FMT_BGR24, 1, 0, "210", {NULL}},    {V4L2_PIX_FMT_XRGB32, 1, 0, "0012", {NULL}},
    {V4L2_PIX_FMT_GREY, 1, 8, "L", {NULL}},       {V4L2_PIX_FMT_Y10, 1, 10, "LH", {NULL}},
    {V4L2_PIX_FMT_Y12, 1, 12, "LH", {NULL}},      {V4L2_PIX_FMT_Y16, 1, 16, "LH", {NULL}},
};

static uint8_t spell(const uint8_t *rgb, char letter, int wide_bits)
{
    if (letter == 'L' || letter == 'H')
        return (uint8_t)(image_luma(rgb) * 257 >> (16 - wide_bits) >> (letter == 'H' ? 8 : 0));
    if (letter == 'y')
        return yuv(rgb + 3, 'Y');
    return letter <= '2' ? rgb[letter - '0'] : yuv(rgb, letter);
}

struct plane {
    const char *letters;
    int step_across, step_down, padding, wide_bits;
};

static uint8_t *pack_plane(const struct image *image, struct plane plane, uint8_t *out)
{
    for (int y = 0; y < image->height; y += plane.step_down, out += plane.padding)
        for (int x = 0; x < image->width; x += plane.step_across)
            for (const char *letter = plane.letters; *letter; letter++)
                *out++ = spell(pixel_at(image, x, y), *letter, plane.wide_bits);
    return out;
}

struct bytes pack_frame(const struct image *image, uint32_t format, int padding, uint32_t *stride)
{
    *stride = 0;
    if (format == V4L2_PIX_FMT_MJPEG || format == V4L2_PIX_FMT_JPEG)
        return pack_jpeg(image, (struct jpeg_style){.without_tables = format != V4L2_PIX_FMT_JPEG});
    const struct spelling *spelling = spellings;
    while (spelling->format != format)
        assert_true(++spelling < spellings + COUNT_OF(spellings));
    *stride =
        (uint32_t)(image->width / spelling->step * (int)strlen(spelling->first_plane) + padding);
    size_t room = 2 * (size_t)*stride * (size_t)image->height;
    uint8_t *data = memset(allocate(room, 1), UINT8_MAX, room);
    struct plane plane = {spelling->first_plane, spelling->step, 1, padding, spelling->wide_bits};
    uint8_t *end = pack_plane(image, plane, data);
    for (size_t i = 0; i < 2 && spelling->chroma_planes[i]; i++) {
        const char *letters = spelling->chroma_planes[i];
        plane = (struct plane){letters, 2, 2, padding * (int)strlen(letters) / 2, 0};
        end = pack_plane(image, plane, end);
    }
    return (struct bytes){data, (size_t)(end - data)};
}

static void write_orientation(struct jpeg_compress_struct *jpeg, int orientation)
{
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, (const uint8_t *)xmp, sizeof xmp);
    uint8_t exif[] = "Exif\0\0"
                     "MM\0*\0\0\0\x08\0\x01"
                     "\x01\x12\0\x03\0\0\0\x01\0?\0\0"
                     "\0\0\0";
    *(uint8_t *)memchr(exif, '?', sizeof exif) = (uint8_t)orientation;
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, exif, sizeof exif);
}

struct bytes pack_jpeg(const struct image *image, struct jpeg_style style)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    uint8_t *data = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = (JDIMENSION)image->width;
    jpeg.image_height = (JDIMENSION)image->height;
    jpeg.input_components = style.cmyk ? 4 : image->channels;
    jpeg.in_color_space = style.cmyk ? JCS_CMYK : image->channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    if (style.progressive)
        jpeg_simple_progression(&jpeg);
    for (int i = 0; i < 2; i++)
        jpeg.dc_huff_tbl_ptrs[i]->sent_table = jpeg.ac_huff_tbl_ptrs[i]->sent_table = TRUE;
    jpeg_start_compress(&jpeg, !style.without_tables);
    if (style.orientation)
        write_orientation(&jpeg, style.orientation);
    uint8_t *inks = allocate((size_t)image->width, 4);
    memset(inks, UINT8_MAX, 4 * (size_t)image->width);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; style.cmyk && x < image->width; x++)
            memcpy(inks + 4 * x, pixel_at(image, x, y), 3);
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){style.cmyk ? inks : pixel_at(image, 0, y)}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    free(inks);
    return (struct bytes){data, size};
}
