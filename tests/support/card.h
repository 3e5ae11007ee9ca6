/* A test card, and the bytes in which cameras and picture files would hold it. */
#pragma once

#include "vision/image/image.h"

struct bytes {
    uint8_t *data; /* the caller frees it */
    size_t size;
};

/* Eight colour bars from white to black, over the same bars reversed. */
struct image card_new(int width, int height);

/* The frame shows the card, in colour or in grey according to its channels. */
void assert_card(const struct image *frame);

/* The frame shows the upper bars all the way down, as vivid draws them. */
void assert_bars(const struct image *frame);

/* An RGB image as a frame in a V4L2 format, with `padding` bytes after each row. MJPEG comes
 * without Huffman tables, as webcams send it. `stride` is set to the bytes of a padded row. */
struct bytes pack_frame(const struct image *image, uint32_t format, int padding, uint32_t *stride);

struct jpeg_style {
    bool progressive, cmyk, without_tables;
    int orientation; /* EXIF's, or 0 */
};

struct bytes pack_jpeg(const struct image *image, struct jpeg_style style);
