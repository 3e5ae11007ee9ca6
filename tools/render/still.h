/* A photo, and where its face is. */
#pragma once

#include "vision/face/face.h"

struct still {
    struct image image; /* RGB */
    /* Takes a place in eye distances from between the eyes into the image. Zero without a face. */
    struct affine pose;
};

/* With the networks of the build that holds the running tool, or without them the pixel matcher. */
struct face_finder *still_open_finder(struct error *error);

/* Paints the cover on the face, in a cloth that depends on the seed alone. */
bool still_load(struct still *still, struct face_finder *finder, const char *path, enum cover cover,
                uint64_t seed, struct error *error);

bool still_has_face(const struct still *still);

/* The still in a picture of that size, with its face at `pose`. */
struct image still_place(const struct still *still, int width, int height, struct affine pose);
