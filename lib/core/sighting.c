#include "core/sighting.h"

#include "common/base/memory.h"
#include "common/base/numbers.h"

bool sighting_is_sane(const struct sighting *sighting)
{
    struct box box = sighting->box;
    const float measures[] = {box.x,           box.y,           box.width,       box.height,
                              sighting->share, sighting->rival, sighting->depth, sighting->travel,
                              sighting->photo};
    return sighting->matcher < MATCHER_COUNT && sighting->sight < SIGHT_COUNT &&
           sighting->cover < COVER_COUNT && sighting->flaw < FLAW_COUNT && sighting->turns < 4 &&
           numbers_are_sane(measures, COUNT_OF(measures)) &&
           numbers_are_sane(sighting->values, SIGHTING_VALUES);
}
