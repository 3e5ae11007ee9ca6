/* The network matcher's eye, opened on first use. These skip the test without the networks. */
#pragma once

#include "vision/face/face.h"

struct sighting see(const struct image *frame, struct face_options options);

/* A photo with a cover painted on its face. The caller frees it. */
struct image load_covered(const char *path, enum cover cover, uint64_t seed);

/* The same for a frame of a clip: `face` becomes about its face's box, or without one the frame. */
struct image load_with_face(const char *path, enum cover cover, uint64_t seed, struct box *face);

/* A cmocka group's teardown. */
int stop_seeing(void **state);
