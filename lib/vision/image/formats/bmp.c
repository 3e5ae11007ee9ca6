/* BMP, through stb_image. */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#include <endian.h>
#include <stb/stb_image.h>

#include "vision/image/formats/formats.h"

enum { SIZE_OFFSET = 2, HEADERS_SIZE_MIN = 26 };

/* stb_image would invent the missing pixels. */
static bool is_whole(const struct decoding *decoding)
{
    uint32_t stated = UINT32_MAX;
    if (decoding->size >= HEADERS_SIZE_MIN)
        memcpy(&stated, decoding->bytes + SIZE_OFFSET, sizeof stated);
    return le32toh(stated) <= decoding->size;
}

bool decode_bmp(struct decoding *decoding, struct error *error)
{
    int size = (int)decoding->size, width = 0, height = 0;
    if (!is_whole(decoding))
        return FAIL(error, CUT_SHORT);
    if (!stbi_info_from_memory(decoding->bytes, size, &width, &height, NULL))
        return FAIL(error, "cannot read this BMP: it is compressed or damaged; save it as PNG");
    /* The height is negative when the top row comes first. */
    if (!plugin_accepts_size((uint32_t)width, (uint32_t)llabs(height), error))
        return false;
    uint8_t *rgba =
        stbi_load_from_memory(decoding->bytes, size, &width, &height, NULL, STBI_rgb_alpha);
    if (!rgba)
        return FAIL(error, "cannot read this BMP: %s", stbi_failure_reason());
    decoding->image = flatten_rgba(rgba, width, height, 4 * (size_t)width, false);
    stbi_image_free(rgba);
    return true;
}
