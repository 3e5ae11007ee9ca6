/* Painted masks and sunglasses, and a poor camera's faults: for learning, measuring and the demo.
 */
#pragma once

#include "common/base/random.h"
#include "core/sighting.h"
#include "vision/image/image.h"

/* Paints a mask or sunglasses of random cut and cloth; a bare cover paints nothing. `pose` takes a
 * point of the network matcher's aligned face into the frame. */
void paint_cover(struct image *frame, struct affine pose, enum cover cover, struct random *random);

/* Darkens the eyes, as a lamp overhead or the peak of a cap does. */
void paint_eye_shadow(struct image *frame, struct affine pose, struct random *random);

/* What paint_faults() does. Zero changes nothing. */
struct faults {
    bool grey;
    float blur;    /* in pixels */
    float shading; /* the light is 1 - this on the left, and 1 + this on the right */
    float gamma;   /* added to 1 */
    float dimming; /* the share of the light that is lost */
    float noise;   /* in grey levels */
};

/* Such as a cheap webcam has, for a face that is `scale` times the size of an aligned one. */
struct faults paint_random_faults(float scale, struct random *random);

void paint_faults(struct image *frame, struct faults faults, struct random *random);
