/* What the decoders share. */
#include "vision/image/decoders.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

static bool accepts_size(uint32_t width, uint32_t height, unsigned megapixels, struct error *error)
{
    if (width == 0 || height == 0)
        return FAIL(error, "the picture has no pixels");
    if (width > IMAGE_SIDE_MAX || height > IMAGE_SIDE_MAX || width * height > megapixels * 1000000U)
        return FAIL(error,
                    "%ux%u is past the limit of %u megapixels and %d pixels a side; scale it down",
                    width, height, megapixels, IMAGE_SIDE_MAX);
    return true;
}

bool decoder_accepts_size(uint32_t width, uint32_t height, struct error *error)
{
    return accepts_size(width, height, IMAGE_MEGAPIXELS_MAX, error);
}

bool plugin_accepts_size(uint32_t width, uint32_t height, struct error *error)
{
    return accepts_size(width, height, IMAGE_PLUGIN_MEGAPIXELS_MAX, error);
}

int decoder_exif_orientation(const uint8_t *exif, size_t size)
{
    static const char signature[] = {'E', 'x', 'i', 'f', 0, 0}; /* libexif insists on it */
    if (size >= sizeof signature && memcmp(exif, signature, sizeof signature) == 0) {
        exif += sizeof signature;
        size -= sizeof signature;
    }
    size = size < UINT16_MAX ? size : UINT16_MAX;
    uint8_t *block = allocate(sizeof signature + size, 1);
    memcpy(mempcpy(block, signature, sizeof signature), exif, size);
    ExifData *data = exif_data_new_from_data(block, (unsigned)(sizeof signature + size));
    free(block);
    if (!data)
        return 0;
    ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(data));
    exif_data_unref(data);
    return orientation;
}
