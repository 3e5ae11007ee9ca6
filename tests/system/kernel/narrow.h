/* vivid offers 83 formats at once, and the product would always take the same one. narrow.c, which
 * the guest preloads into every program, makes a vivid camera offer just the format whose code is
 * in its first test control, and pads its rows when the second is set. The frames are untouched. */
#pragma once

#include <linux/videodev2.h>

enum {
    VIVID_TEST_CONTROLS = V4L2_CID_USER_BASE | 0xf000,
    NARROW_FORMAT = VIVID_TEST_CONTROLS + 2,  /* "Integer 32 Bits"; 0 for every format */
    NARROW_PADDING = VIVID_TEST_CONTROLS + 1, /* "Boolean" */
};
