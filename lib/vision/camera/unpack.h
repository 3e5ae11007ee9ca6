/* From the bytes in a camera's buffer to an image. */
#pragma once

#include <linux/videodev2.h>

#include "common/base/error.h"
#include "common/devices/formats.h"
#include "vision/image/image.h"

struct unpacker {
    const struct format *format;
    int width, height;
    size_t stride;      /* bytes from one row to the next */
    bool full_range;    /* luma runs from 0 to 255, not from 16 to 235 */
    unsigned bits_seen; /* every bit that any 16-bit sample has set so far */
};

/* Fails if what the driver reports is no picture that can be read. */
bool unpacker_init(struct unpacker *unpacker, const struct v4l2_pix_format *picture,
                   struct error *error);

/* Fails on a short or damaged frame. The caller frees the image. */
bool unpack(struct unpacker *unpacker, const uint8_t *bytes, size_t size, struct image *frame,
            struct error *error);
