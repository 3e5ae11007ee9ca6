#include "core/enrol.h"

#include "core/names.h"

enum { REPEATS_MAX = 30 };

const char *enrolment_objection(const struct sighting *sighting, bool masked)
{
    if (sighting->sight != SIGHT_USABLE)
        return sight_names[sighting->sight];
    if (masked && sighting->cover != COVER_MASK)
        return "the face wears no mask";
    if (sighting->flaw != FLAW_NONE)
        return flaw_names[sighting->flaw];
    return masked || sighting->cover == COVER_BARE ? NULL : flaw_names[FLAW_COVERED];
}

static const char *objection_to(const struct enrolment *enrolment, const struct sighting *sighting)
{
    bool masked = enrolment->bare_look;
    if (enrolment->count == CANDIDATES_MAX)
        return "there are enough";
    if (enrolment->source == ENROL_TO_MEASURE && sighting->sight == SIGHT_USABLE &&
        masked == (sighting->cover == COVER_MASK))
        return NULL;
    const char *objection = enrolment_objection(sighting, masked);
    if (!objection && masked && !samples_is_own_masked(enrolment->bare_look, sighting))
        return "not the person of the look";
    return objection;
}

static void count_objection(struct enrolment *enrolment, const char *text)
{
    struct objection *slot = enrolment->objections, *last = slot + OBJECTIONS_MAX - 1;
    while (slot < last && slot->text && slot->text != text)
        slot++;
    slot->text = text;
    slot->count++;
}

const char *enrolment_offer(struct enrolment *enrolment, const struct sighting *sighting,
                            const struct sighting *witness, size_t number)
{
    const char *objection = objection_to(enrolment, sighting);
    if (objection) {
        if (sighting->sight != SIGHT_FOLLOWED)
            count_objection(enrolment, objection);
        return objection;
    }
    bool new_view = enrolment->source != ENROL_FROM_VIDEO ||
                    samples_is_new_view(enrolment->candidates, enrolment->views, sighting);
    /* Some repeats are kept, for someone who cannot turn their head. */
    if (!new_view && enrolment->count - enrolment->views >= REPEATS_MAX)
        return NULL;

    size_t place = enrolment->count++;
    enrolment->witnesses[place] = *witness;
    enrolment->numbers[place] = number;
    if (new_view) {
        enrolment->candidates[place] = enrolment->candidates[enrolment->views];
        place = enrolment->views++;
    }
    enrolment->candidates[place] = *sighting;
    return NULL;
}

size_t enrolment_goal(const struct enrolment *enrolment, enum matcher matcher)
{
    return enrolment->bare_look ? LOOK_MASKED_MAX : match_samples_max(matcher);
}

static const char *commonest_objection(const struct enrolment *enrolment)
{
    struct objection commonest = {"there were no frames", 0};
    for (size_t i = 0; i < OBJECTIONS_MAX; i++)
        if (enrolment->objections[i].count > commonest.count)
            commonest = enrolment->objections[i];
    return commonest.text;
}

bool enrolment_finish(struct enrolment *enrolment, struct look *look, struct error *error)
{
    if (enrolment->count < LOOK_SAMPLES_MIN)
        return FAIL(error, "there was no good sample (%s)", commonest_objection(enrolment));
    if (enrolment->bare_look) {
        samples_keep_masked(enrolment->candidates, enrolment->count, look);
        return true;
    }
    if (enrolment->source != ENROL_TO_MEASURE &&
        samples_find_strangers(enrolment->witnesses, enrolment->count, enrolment->stranger) > 0)
        return FAIL(error, "the samples show more than one person");
    samples_keep(enrolment->candidates, enrolment->count, look);
    return true;
}
