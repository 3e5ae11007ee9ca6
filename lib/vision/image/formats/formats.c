#include "vision/image/formats/formats.h"

__attribute__((visibility("default"))) void wmlrc_formats(decoder *decoders[FORMAT_COUNT])
{
    prepare_heif();
    decoders[FORMAT_WEBP] = decode_webp;
    decoders[FORMAT_HEIF] = decode_heif;
    decoders[FORMAT_TIFF] = decode_tiff;
    decoders[FORMAT_BMP] = decode_bmp;
}

struct image flatten_rgba(const uint8_t *rgba, int width, int height, size_t stride,
                          bool premultiplied)
{
    struct image image = image_new(width, height, 3);
    uint8_t *out = image.pixels;
    for (int y = 0; y < height; y++, rgba += stride)
        for (const uint8_t *in = rgba; in < rgba + 4 * (size_t)width; in += 4)
            for (int c = 0; c < 3; c++) {
                int level = (premultiplied ? in[c] : in[c] * in[3] / UINT8_MAX) + UINT8_MAX - in[3];
                *out++ = (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
            }
    return image;
}
