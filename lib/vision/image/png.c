/* PNG, through libpng's simplified interface, which never prints. */
#include <png.h>
#include <string.h>

#include "vision/image/decoders.h"

static bool explain(const png_image *png, struct error *error)
{
    if (strstr(png->message, "beyond end of data"))
        return FAIL(error, CUT_SHORT);
    return FAIL(error, "cannot read this PNG: %s", png->message);
}

static bool read_pixels(png_image *png, struct image *image, struct error *error)
{
    static const png_color white = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
    bool colour = png->format & PNG_FORMAT_FLAG_COLOR;
    png->format = colour ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or libpng takes 16 bits to mean linear light */
    *image = image_new((int)png->width, (int)png->height, colour ? 3 : 1);
    return png_image_finish_read(png, &white, image->pixels, 0, NULL) || explain(png, error);
}

bool decode_png(const uint8_t *bytes, size_t size, struct image *image, struct error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool decoded = (png_image_begin_read_from_memory(&png, bytes, size) || explain(&png, error)) &&
                   decoder_accepts_size(png.width, png.height, error) &&
                   read_pixels(&png, image, error);
    png_image_free(&png);
    return decoded;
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
