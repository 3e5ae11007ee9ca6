/* A face detector: a cascade of local binary patterns, in the format that OpenCV trains. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "vision/image/image.h"

/* From OpenCV's data. The second frames a face more tightly, and errs less. */
#define CASCADE_FRONTAL WMLRC_CASCADEDIR "/lbpcascade_frontalface.xml"
#define CASCADE_IMPROVED WMLRC_CASCADEDIR "/lbpcascade_frontalface_improved.xml"

struct cascade;

/* In pixels. */
struct detection {
    int x, y, width, height;
    int votes; /* how many windows agreed on it */
};

struct cascade_search {
    int least_width; /* pixels */
    int least_votes;
};

/* Errors name the file. */
struct cascade *cascade_load(const char *path, struct error *error);
void cascade_free(struct cascade *cascade);

/* Counts the faces in a grey image, and sets `faces` to an array that the caller frees. It searches
 * as OpenCV's detectMultiScale does with scaleFactor 1.1 and minNeighbors least_votes - 1. */
size_t cascade_detect(const struct cascade *cascade, const struct image *grey,
                      struct cascade_search search, struct detection **faces);
