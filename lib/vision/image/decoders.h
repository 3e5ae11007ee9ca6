/* The formats behind codec.h. */
#pragma once

#include "vision/image/codec.h"

#define CUT_SHORT "the picture is cut short; copy it again"

/* A file on its way to a picture. A decoder that fails may leave an image for its caller to free.
 */
struct decoding {
    const uint8_t *bytes;
    size_t size;
    int enough_side; /* as in codec.h; a decoder may ignore it */
    struct image image;
    int orientation; /* EXIF's, still to be applied; 0 without one */
};

typedef bool decoder(struct decoding *decoding, struct error *error);

enum format {
    FORMAT_JPEG,
    FORMAT_PNG,
    FORMAT_PNM,
    FORMAT_WEBP, /* from here on, they are in the plugin */
    FORMAT_HEIF,
    FORMAT_TIFF,
    FORMAT_BMP,
    FORMAT_COUNT
};

decoder decode_jpeg, decode_png, decode_pnm;

/* The plugin's one symbol. It readies its libraries, which open no file afterwards, and fills in
 * its decoders. */
void wmlrc_formats(decoder *decoders[FORMAT_COUNT]);

/* Whether a header's dimensions are within the limits of codec.h. */
bool decoder_accepts_size(uint32_t width, uint32_t height, struct error *error);
bool plugin_accepts_size(uint32_t width, uint32_t height, struct error *error);

/* The orientation in a block of EXIF data, with or without JPEG's signature; 0 without one. */
int decoder_exif_orientation(const uint8_t *exif, size_t size);
