#include "vision/image/codec.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "vision/image/decoders.h"

/* Formats that are recognised only to be named in the refusal. */
static const struct {
    size_t offset;
    const char *magic, *name;
} foreign_formats[] = {
    {4, "ftyphei", "HEIC"},     {4, "ftypmif1", "HEIC"},  {4, "ftypavi", "AVIF"},
    {4, "ftyp", "MP4 video"},   {8, "WEBP", "WebP"},      {4, "JXL ", "JPEG XL"},
    {0, "\xff\x0a", "JPEG XL"}, {4, "jP  ", "JPEG 2000"}, {0, "GIF8", "GIF"},
    {0, "II*", "TIFF"},         {0, "MM", "TIFF"},        {0, "BM", "BMP"},
    {0, "%PDF", "PDF"},         {0, "P1", "PBM"},         {0, "P4", "PBM"},
};

static bool has_magic(const uint8_t *bytes, size_t size, size_t offset, const char *magic)
{
    return size >= offset + strlen(magic) && memcmp(bytes + offset, magic, strlen(magic)) == 0;
}

static bool decode_by_content(const uint8_t *bytes, size_t size, int enough_side,
                              struct image *image, struct error *error)
{
    if (size == 0)
        return FAIL(error, "the file is empty");
    if (has_magic(bytes, size, 0, "\xff\xd8"))
        return decode_jpeg(bytes, size, enough_side, image, error);
    if (has_magic(bytes, size, 0, "\x89PNG"))
        return decode_png(bytes, size, image, error);
    if (size >= 2 && bytes[0] == 'P' && bytes[1] && strchr("2356", bytes[1]))
        return decode_pnm(bytes, size, image, error);
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (has_magic(bytes, size, foreign_formats[i].offset, foreign_formats[i].magic))
            return FAIL(error, "%s is not supported; save the picture as JPEG or PNG",
                        foreign_formats[i].name);
    return FAIL(error, "not a JPEG, PNG, PGM or PPM picture");
}

bool decoder_accepts_size(uint32_t width, uint32_t height, struct error *error)
{
    if (width == 0 || height == 0)
        return FAIL(error, "the picture has no pixels");
    if (width > IMAGE_SIDE_MAX || height > IMAGE_SIDE_MAX ||
        width * height > IMAGE_MEGAPIXELS_MAX * 1000000U)
        return FAIL(error,
                    "%ux%u is past the limit of %d megapixels and %d pixels a side; scale it down",
                    width, height, IMAGE_MEGAPIXELS_MAX, IMAGE_SIDE_MAX);
    return true;
}

static void shrink(struct image *image, int enough_side)
{
    int longer = image->width > image->height ? image->width : image->height;
    int factor = enough_side > 0 ? longer / enough_side : 1;
    if (factor > 1)
        image_replace(image, image_resize(image, (image->width + factor - 1) / factor,
                                          (image->height + factor - 1) / factor));
}

bool image_decode(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                  struct error *error)
{
    *image = (struct image){0};
    bool decoded = decode_by_content(bytes, size, enough_side, image, error);
    if (decoded)
        shrink(image, enough_side);
    else
        image_free(image);
    return decoded;
}

bool image_read(int fd, int enough_side, struct image *image, struct error *error)
{
    *image = (struct image){0};
    size_t size = 0;
    uint8_t *bytes = file_read(fd, IMAGE_FILE_BYTES_MAX, &size, error);
    bool decoded = bytes && image_decode(bytes, size, enough_side, image, error);
    free(bytes);
    return decoded;
}

bool image_load(const char *path, int enough_side, struct image *image, struct error *error)
{
    *image = (struct image){0};
    int fd = file_open(path);
    if (fd < 0)
        return FAIL(error, "%s: %m", path);
    bool decoded = image_read(fd, enough_side, image, error);
    close(fd);
    return decoded || FAIL(error, "%s: %s", path, error->text);
}
