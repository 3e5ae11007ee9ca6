#include "eval/look_of.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "core/enrol.h"

static size_t enrol(const struct sighting *sightings, size_t count, bool masked, struct look *look)
{
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    enrolment->source = ENROL_TO_MEASURE;
    enrolment->bare_look = masked ? look : NULL;
    for (size_t i = 0; i < count; i++)
        enrolment_offer(enrolment, &sightings[i], &sightings[i], i);
    size_t taken = enrolment_finish(enrolment, look, &(struct error){0}) ? enrolment->count : 0;
    free(enrolment);
    return taken;
}

size_t look_of_sightings(const struct sighting *sightings, size_t count, struct look *look)
{
    look->masked_count = 0;
    size_t bare = enrol(sightings, count, false, look);
    bool takes_masked = bare > 0 && look->matcher == MATCHER_NETWORK;
    return takes_masked ? bare + enrol(sightings, count, true, look) : bare;
}
