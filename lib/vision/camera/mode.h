/* Which format and size to ask of a camera. */
#pragma once

#include <linux/videodev2.h>
#include <stdbool.h>

enum { MODE_FRAMES_PER_SECOND = 30 };

/* The best mode that the libv4l2 descriptor offers: in colour if any is, near 640x480, and quick.
 * False when it has no format from formats.h. This only asks, and changes nothing. */
bool mode_choose(int fd, struct v4l2_pix_format *chosen);
