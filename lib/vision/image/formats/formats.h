/* The decoders of the plugin: formats that only photos come in, kept out of a login's worker. */
#pragma once

#include "vision/image/decoders.h"

decoder decode_webp, decode_heif, decode_tiff, decode_bmp;

/* Loads libheif's own plugins. */
void prepare_heif(void);

/* An RGB picture from RGBA rows that lie `stride` bytes apart, laid over white. */
struct image flatten_rgba(const uint8_t *rgba, int width, int height, size_t stride,
                          bool premultiplied);
