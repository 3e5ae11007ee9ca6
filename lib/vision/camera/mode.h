/* Which formats and sizes to ask of a camera. */
#pragma once

#include "vision/camera/camera.h"

enum { MODE_FRAMES_PER_SECOND = 30 };

/* Lists the best modes of a libv4l2 descriptor: in colour, near 640x480, and quick. `in_use` is
 * kept if it is offered, and otherwise becomes the first. False when the device has no format from
 * formats.h. This only asks, and changes nothing. */
bool modes_list(int fd, struct camera_modes *modes);
