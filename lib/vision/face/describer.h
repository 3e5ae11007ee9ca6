/* What the face finder needs of a matcher. face.c has the table of them, and itself sees to
 * rotation, tracks, a dark frame without a face, the photo check and the clock. */
#pragma once

#include "vision/face/face.h"

/* A face in a frame. */
struct place {
    struct box box;     /* about brow to chin: the photo check crops around it */
    struct affine pose; /* takes a point of the matcher's aligned face into the frame */
    float confidence;   /* above 0; that this is a face, and the right way up */
    float share, rival; /* as in a sighting; find() or align() sets them */
    uint32_t track;     /* as in a sighting; set by the face finder, for describe() */
};

/* `state` is whatever open() returned. Frames are grey or RGB, of any size. */
struct describer {
    void *(*open)(const struct network_files *files, struct error *error);
    void (*close)(void *state);
    void (*warm)(void *state); /* may be NULL */
    const uint8_t *(*extractor)(const void *state);

    /* The main face that is roughly upright, if there is one. In a `still`, which is no frame of a
     * video, it is worth searching again for a small one. */
    bool (*find)(void *state, const struct image *frame, bool still, struct place *place);

    /* Improves the pose, and perhaps the confidence. */
    void (*align)(void *state, const struct image *frame, struct place *place);

    /* Fills in sight, cover and values, and when enrolling the flaw. They start as zeros.
     * The sight may be SIGHT_FOLLOWED while frames of one track are still being averaged. */
    void (*describe)(void *state, const struct image *frame, const struct place *place,
                     bool enrolling, struct sighting *sighting);

    /* What the last describe() adds to the confidence that the face is upright. May be NULL. */
    float (*support)(const void *state);

    /* With this much of both, no other rotation is tried. */
    float sure;
};

extern const struct describer network_describer, pixel_describer;
