/* PNG, through libpng. Its simplified interface misreads interlaced 16-bit files, so that is used
 * only for writing. */
#include <png.h>

#include "common/base/cursor.h"
#include "vision/image/decoders.h"

struct reader {
    png_structp png;
    png_infop info;
    struct cursor cursor;
    bool has_pixels; /* all of them: damage after that costs only the orientation */
    struct error *error;
};

static void give_up(png_structp png, png_const_charp cause)
{
    struct reader *reader = png_get_error_ptr(png);
    if (reader->cursor.overrun)
        error_set(reader->error, CUT_SHORT);
    else
        error_set(reader->error, "cannot read this PNG: %s", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp text)
{
    (void)png, (void)text;
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    struct cursor *cursor = png_get_io_ptr(png);
    cursor_copy(cursor, to, size);
    if (cursor->overrun)
        png_error(png, "");
}

/* Asks for 8 bits of sRGB or grey, over white. Returns the number of passes. */
static int choose_output(png_structp png, png_infop info)
{
    const png_color_16 white = {0, UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_alpha_mode(png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    png_set_background(png, &white, PNG_BACKGROUND_GAMMA_SCREEN, false, 1);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return passes;
}

static void read_picture(struct reader *reader, struct decoding *decoding)
{
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, &reader->cursor, read_bytes);
    /* Texts and profiles are skipped: they can inflate without bound. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                (png_const_bytep) "gAMA\0sRGB\0eXIf", 3);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!decoder_accepts_size(width, height, reader->error))
        return;

    int passes = choose_output(png, info);
    decoding->image = image_new((int)width, (int)height, png_get_channels(png, info));
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, decoding->image.pixels + y * png_get_rowbytes(png, info), NULL);
    reader->has_pixels = true;
    png_read_end(png, info);
}

/* Apart from its caller, so that longjmp() finds no local variable changed. */
static void try_reading(struct reader *reader, struct decoding *decoding)
{
    if (!setjmp(png_jmpbuf(reader->png)))
        read_picture(reader, decoding);
}

bool decode_png(struct decoding *decoding, struct error *error)
{
    struct error cause = {"out of memory"};
    struct reader reader = {.cursor = {.at = decoding->bytes, .left = decoding->size},
                            .error = &cause};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, give_up, ignore_warning);
    reader.info = png_create_info_struct(reader.png);
    if (reader.info)
        try_reading(&reader, decoding);
    png_uint_32 exif_size;
    png_bytep exif;
    if (png_get_eXIf_1(reader.png, reader.info, &exif_size, &exif))
        decoding->orientation = decoder_exif_orientation(exif, exif_size);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return reader.has_pixels || FAIL(error, "%s", cause.text);
}

bool image_save_png(const char *path, const struct image *image, struct error *error)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)image->width,
        .height = (png_uint_32)image->height,
        .format = image->channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
    };
    return png_image_write_to_file(&png, path, 0, image->pixels, 0, NULL) ||
           FAIL(error, "cannot write %s: %s", path, png.message);
}
