/* The photo check: two small networks judge a face by its surroundings. */
#pragma once

#include "common/base/error.h"
#include "common/weights/files.h"
#include "core/sighting.h"
#include "vision/image/image.h"

struct photo_check;

/* Whether the files are there. A damaged one still counts, so that damage cannot switch it off. */
bool photo_check_is_present(const struct network_files *files);

struct photo_check *photo_check_open(const struct network_files *files, struct error *error);
void photo_check_close(struct photo_check *check);
void photo_check_warm(struct photo_check *check);

/* The log odds that the face in `box` is a live one, and not on a print or a screen. */
float photo_check_score(struct photo_check *check, const struct image *frame, struct box box);
