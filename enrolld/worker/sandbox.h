/* The worker's confinement, in two steps, because libv4l2 opens files while it sets a camera up.
 * No frame is read until both have succeeded. */
#pragma once

#include <sys/types.h>

#include "common/base/error.h"

/* Gives up root, if we have it, and every way back; limits memory, and processor time to `seconds`.
 */
bool sandbox_drop_privileges(uid_t uid, gid_t gid, double seconds, struct error *error);

/* Leaves only the system calls that reading frames needs. `camera` is its descriptor, or -1. */
bool sandbox_seal(int camera, struct error *error);

/* The same without a camera, but with threads, which the decoders of some photos need. */
bool sandbox_seal_for_photos(struct error *error);
