/* JPEG, through libjpeg-turbo. It supplies the Huffman tables that webcams leave out. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "vision/image/decoders.h"

enum {
    SCANS_MAX = 100, /* encoders write about ten, and each is a pass over the whole picture */
    PROGRESSIVE_BYTES_MAX = 410000000, /* a progressive picture is held whole, at any scale */
    SCALE_DENOMINATOR_MAX = 8,
    EXIF_MARKER = JPEG_APP0 + 1,
};

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    bool ran_out;
    struct error *error;
};

static void give_up(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (reader->ran_out)
        error_set(reader->error, CUT_SHORT);
    else if (jpeg->err->msg_code == JERR_NO_BACKING_STORE)
        error_set(reader->error, "too large for a progressive JPEG; scale it down");
    else
        error_set(reader->error, "cannot read this JPEG: %s", cause);
    longjmp(reader->escape, 1);
}

/* libjpeg only warns when it invents pixels. A plain picture that lacks just its end marker is
 * whole, and many webcams send those. */
static void weigh_warning(j_common_ptr jpeg, int level)
{
    (void)level;
    struct reader *reader = jpeg->client_data;
    int code = jpeg->err->msg_code;
    reader->ran_out |= code == JWRN_JPEG_EOF;
    bool plain = !reader->jpeg.progressive_mode && !reader->jpeg.arith_code &&
                 reader->jpeg.comps_in_scan == reader->jpeg.num_components;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
        (reader->ran_out && !plain))
        give_up(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number > SCANS_MAX) {
        error_set(reader->error, "the JPEG has more than %d scans; save it again", SCANS_MAX);
        longjmp(reader->escape, 1);
    }
}

/* The EXIF orientation, or 0. XMP uses the same marker. */
static int read_orientation(jpeg_saved_marker_ptr marker)
{
    static const char signature[] = "Exif";
    while (marker && (marker->data_length < sizeof signature ||
                      memcmp(marker->data, signature, sizeof signature) != 0))
        marker = marker->next;
    return marker ? decoder_exif_orientation(marker->data, marker->data_length) : 0;
}

/* Adobe's programs store the inks inverted. */
static void inks_to_rgb(const uint8_t *inks, bool inverted, int width, uint8_t *rgb)
{
    int flip = inverted ? 0 : UINT8_MAX;
    for (int x = 0; x < width; x++, inks += 4)
        for (int c = 0; c < 3; c++)
            *rgb++ = (uint8_t)((inks[c] ^ flip) * (inks[3] ^ flip) / UINT8_MAX);
}

static void read_rows(struct jpeg_decompress_struct *jpeg, struct image *image)
{
    JSAMPARRAY inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    JSAMPROW row = image->pixels;
    for (int y = 0; y < image->height; y++, row += image->width * image->channels) {
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(*inks, jpeg->saw_Adobe_marker, image->width, row);
    }
}

static bool run_reader(struct reader *reader, struct decoding *decoding)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg->mem->max_memory_to_use = PROGRESSIVE_BYTES_MAX;
    jpeg_mem_src(jpeg, decoding->bytes, decoding->size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!decoder_accepts_size(jpeg->image_width, jpeg->image_height, reader->error))
        return false;

    unsigned longer =
        jpeg->image_width > jpeg->image_height ? jpeg->image_width : jpeg->image_height;
    while (decoding->enough_side > 0 && jpeg->scale_denom < SCALE_DENOMINATOR_MAX &&
           longer / (2 * jpeg->scale_denom) >= (unsigned)decoding->enough_side)
        jpeg->scale_denom *= 2;
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_RGB;
    jpeg_start_decompress(jpeg);
    decoding->image = image_new((int)jpeg->output_width, (int)jpeg->output_height,
                                jpeg->output_components == 1 ? 1 : 3);
    read_rows(jpeg, &decoding->image);
    decoding->orientation = read_orientation(jpeg->marker_list);
    return true;
}

/* Apart from its caller, so that longjmp() finds no local variable changed. */
static bool try_reader(struct reader *reader, struct decoding *decoding)
{
    if (setjmp(reader->escape))
        return false;
    return run_reader(reader, decoding);
}

bool decode_jpeg(struct decoding *decoding, struct error *error)
{
    struct reader reader = {.progress.progress_monitor = limit_scans, .error = error};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = give_up;
    reader.errors.emit_message = weigh_warning;
    bool decoded = try_reader(&reader, decoding);
    jpeg_destroy_decompress(&reader.jpeg);
    return decoded;
}
