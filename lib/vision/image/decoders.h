/* The formats behind codec.h. A decoder that fails may leave an image for its caller to free. */
#pragma once

#include "vision/image/codec.h"

#define CUT_SHORT "the picture is cut short; copy it again"

bool decode_jpeg(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                 struct error *error);
bool decode_png(const uint8_t *bytes, size_t size, struct image *image, struct error *error);
bool decode_pnm(const uint8_t *bytes, size_t size, struct image *image, struct error *error);

/* Whether a header's dimensions are within the limits of codec.h. */
bool decoder_accepts_size(uint32_t width, uint32_t height, struct error *error);
