#include "core/nod.h"

#include <math.h>

static const float depth_needed = 0.115F;

/* In eye distances: about 8 mm, which a turn of 5 degrees about the neck gives. */
static const float travel_needed = 0.13F;

float nod_progress(const struct sighting *sighting)
{
    float progress = fminf(sighting->depth / depth_needed, sighting->travel / travel_needed);
    return sighting->track ? fmaxf(0, progress) : 0;
}
