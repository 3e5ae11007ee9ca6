/* The pixel formats that a camera may deliver, and how each lies in memory. */
#pragma once

#include <stdint.h>

enum layout {
    LAYOUT_GREY,
    LAYOUT_RGB,
    LAYOUT_YUV_PACKED, /* two pixels in four bytes */
    LAYOUT_YUV_PAIRED, /* a plane of luma, then one of chroma pairs at half the size each way */
    LAYOUT_YUV_PLANAR, /* a plane of luma, then two of chroma at half the size each way */
    LAYOUT_JPEG,
};

struct format {
    uint32_t code; /* V4L2_PIX_FMT_* */
    enum layout layout;
    uint8_t bytes;    /* of a pixel in the first plane */
    uint8_t bits;     /* of a grey sample */
    uint8_t order[3]; /* the places of R, G and B, or of Y, U and V, among their neighbours */
};

/* NULL for a format that is not in the table. */
const struct format *format_find(uint32_t code);
