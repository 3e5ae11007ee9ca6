/* wmlrc add --all: enrolling everyone in a folder. */
#pragma once

#include "cli/call.h"

#define PHOTO_PASSED_OVER "passed over: not a " PHOTO_FORMATS " file"

/* `folder` has a sub-folder or a photo for each account. `how` gives the label, the matcher, the
 * camera and whether to force. Returns the exit status. */
int add_all(const char *folder, const struct call *how, bool as_json);
