/* Measuring the light in a small picture. */
#pragma once

#include "vision/image/image.h"

/* In grey levels. */
struct light {
    float mean;
    float highlights; /* a tenth of the pixels are brighter */
    float contrast;   /* the standard deviation */
    float noise;      /* the standard deviation of what differs from one pixel to the next */
};

/* The region must lie inside the picture, and be at least 3 pixels a side. */
struct light image_light(const struct image *image, struct region region);
