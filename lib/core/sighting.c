#include "core/sighting.h"

#include <math.h>
#include <stddef.h>

static const float magnitude_max = 1e6F;

static bool are_bounded(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= magnitude_max))
            return false;
    return true;
}

bool sighting_is_sane(const struct sighting *sighting)
{
    struct box box = sighting->box;
    const float measures[] = {box.x,           box.y,           box.width,
                              box.height,      sighting->share, sighting->rival,
                              sighting->depth, sighting->angle, sighting->photo};
    return sighting->matcher < MATCHER_COUNT && sighting->sight < SIGHT_COUNT &&
           sighting->cover < COVER_COUNT && sighting->flaw < FLAW_COUNT && sighting->turns < 4 &&
           are_bounded(measures, sizeof measures / sizeof *measures) &&
           are_bounded(sighting->values, SIGHTING_VALUES);
}
