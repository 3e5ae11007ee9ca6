#include "enrolld/gather.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "core/samples.h"
#include "enrolld/watch.h"

enum { FILMING_SECONDS = 30, SECONDS_A_PHOTO = 10, GLANCE_LIT_FRAMES = 5, REPEATS_MAX = 30 };

_Static_assert((int)WIRE_PHOTOS_MAX <= (int)CANDIDATES_MAX, "every photo may be a candidate");

struct gathering {
    struct job *job;
    struct source camera;
    bool camera_lit, camera_colour; /* whether any of its frames was */
    struct watch watch;
    bool has_networks;

    size_t count, views; /* the first `views` candidates differ enough from each other */
    struct sighting candidates[CANDIDATES_MAX];
    /* The same frames in the order they came, as the best matcher at hand saw them: the pixel
     * matcher is a poor judge of whether they show one person. */
    struct sighting witnesses[CANDIDATES_MAX], witness;
    uint32_t frames[CANDIDATES_MAX]; /* the witnesses' numbers, counting from 0 */
    unsigned flaws[FLAW_COUNT], sights[SIGHT_COUNT];
};

static void note_light(struct gathering *gathering, const struct report *report)
{
    gathering->camera_lit |= report->lit;
    gathering->camera_colour |= report->lit && report->colour;
}

/* Learns from the camera's own frames whether it delivers light and colour. */
static bool glance(struct gathering *gathering)
{
    struct watch *watch = allocate(1, sizeof *watch);
    watch->source = gathering->camera;
    watch->setup.deadline = clock_now() + gathering->job->settings.timeout;
    gathering->camera_lit = gathering->camera_colour = false;
    bool begun = watch_begin(watch, gathering->job);
    for (unsigned lit = 0; begun && lit < GLANCE_LIT_FRAMES && !gathering->camera_colour &&
                           watch_order(watch, ORDER_GLANCE, MATCHER_NETWORK);
         lit += watch->report.lit)
        note_light(gathering, &watch->report);
    bool works = !watch->failed;
    watch_end(watch);
    free(watch);
    return works;
}

/* Takes the first camera that works, but an infrared one only if its emitter does. With
 * `must_glance` that camera has been glanced at, even if there was no choice. */
static bool choose_camera(struct gathering *gathering, bool must_glance)
{
    struct job *job = gathering->job;
    struct source sources[DEVICES_MAX];
    size_t count = sources_list(job, NULL, sources);
    if (count == 0 || !source_await_turn(job, clock_now() + job->settings.timeout))
        return false;
    for (size_t i = 0; i + 1 < count; i++) {
        gathering->camera = sources[i];
        bool works = glance(gathering);
        if (works && (gathering->camera_lit || !sources[i].device.infrared))
            return true;
        if (!works && job->answer.outcome != OUTCOME_NO_CAMERA)
            return false;
        const char *why = works ? "its frames are dark" : job->answer.reason.text;
        if (!job_note(job, NOTE_NO_PHOTO, "passed over %s: %s", sources[i].device.path, why))
            return false;
        job->answer = (struct answer){0};
    }
    gathering->camera = sources[count - 1];
    gathering->camera_lit = gathering->camera_colour = false;
    return !must_glance || glance(gathering);
}

/* Why the last frame cannot be a sample, or NULL. */
static const char *objection(struct gathering *gathering)
{
    const struct report *report = &gathering->watch.report;
    const struct sighting *sighting = &report->sighting;
    if (report->status != CAMERA_OK)
        return report->error.text;
    gathering->sights[sighting->sight]++;
    if (sighting->sight != SIGHT_USABLE)
        return sight_names[sighting->sight];
    gathering->flaws[sighting->flaw]++;
    return sighting->flaw == FLAW_NONE ? NULL : flaw_names[sighting->flaw];
}

static void add_candidate(struct gathering *gathering, bool new_view)
{
    size_t place = gathering->count++;
    gathering->witnesses[place] = gathering->witness;
    gathering->frames[place] = (uint32_t)gathering->watch.frames - 1;
    if (new_view) {
        gathering->candidates[place] = gathering->candidates[gathering->views];
        place = gathering->views++;
    }
    gathering->candidates[place] = gathering->watch.report.sighting;
}

/* Takes the next frame's witness, and leaves the look's own matcher's sighting in the report. */
static bool see_next(struct gathering *gathering)
{
    struct watch *watch = &gathering->watch;
    enum matcher own = gathering->job->request.matcher;
    enum matcher best = gathering->has_networks ? MATCHER_NETWORK : own;
    if (!watch_order(watch, ORDER_SEE, best))
        return false;
    gathering->witness = watch->report.sighting;
    return best == own || gathering->witness.sight != SIGHT_USABLE ||
           watch_order(watch, ORDER_SEE_AGAIN, own);
}

static bool take_photos(struct gathering *gathering)
{
    struct watch *watch = &gathering->watch;
    struct job *job = gathering->job;
    while (see_next(gathering)) {
        const char *why = objection(gathering);
        if (!why)
            add_candidate(gathering, true);
        else if (!job_note(job, (uint32_t)watch->frames - 1, "not used: %s", why))
            return false;
    }
    return !watch->failed && (watch->frames == job->photos.count ||
                              STOP(job, OUTCOME_REFUSED, "the photos took too long to read"));
}

static bool take_frames(struct gathering *gathering)
{
    struct watch *watch = &gathering->watch;
    struct job *job = gathering->job;
    size_t goal = match_samples_max(job->request.matcher);
    while (gathering->views < goal && see_next(gathering)) {
        note_light(gathering, &watch->report);
        struct event event;
        watch_describe(watch, &event);
        if (!objection(gathering)) {
            bool new_view = samples_is_new_view(gathering->candidates, gathering->views,
                                                &watch->report.sighting);
            /* Some repeats are kept, for someone who cannot turn their head. */
            if (new_view || gathering->count - gathering->views < REPEATS_MAX)
                add_candidate(gathering, new_view);
            event.frame.repeated = !new_view;
        }
        event.frame.progress = (uint32_t)gathering->views;
        event.frame.goal = (uint32_t)goal;
        if (!job_tell(job, &event))
            return false;
    }
    return !watch->failed;
}

static const char *commonest_objection(const struct gathering *gathering)
{
    const char *name = "too few frames";
    unsigned most = 0;
    for (int sight = 0; sight < SIGHT_USABLE; sight++)
        if (gathering->sights[sight] > most) {
            most = gathering->sights[sight];
            name = sight_names[sight];
        }
    for (int flaw = FLAW_NONE + 1; flaw < FLAW_COUNT; flaw++)
        if (gathering->flaws[flaw] > most) {
            most = gathering->flaws[flaw];
            name = flaw_names[flaw];
        }
    return name;
}

static bool suffices(struct gathering *gathering)
{
    struct job *job = gathering->job;
    if (gathering->count < LOOK_SAMPLES_MIN)
        return STOP(job, OUTCOME_REFUSED,
                    "a look needs %d good samples, and there were %zu (%s); nothing was stored",
                    LOOK_SAMPLES_MIN, gathering->count, commonest_objection(gathering));
    bool stranger[CANDIDATES_MAX];
    if (samples_find_strangers(gathering->witnesses, gathering->count, stranger) == 0)
        return true;
    for (size_t i = 0; i < gathering->count; i++) {
        if (stranger[i] && job->photos.count > 0)
            job_note(job, gathering->frames[i], "not the same person as the rest");
        else if (stranger[i])
            job_note(job, NOTE_NO_PHOTO, "frame %u is not the same person as the rest",
                     gathering->frames[i] + 1);
    }
    return STOP(job, OUTCOME_REFUSED, "the samples show more than one person; nothing was stored");
}

static bool take_samples(struct gathering *gathering)
{
    struct job *job = gathering->job;
    struct watch *watch = &gathering->watch;
    bool filming = job->photos.count == 0;
    watch->source = filming ? gathering->camera : (struct source){.kind = SOURCE_REQUEST};
    watch->setup.deadline =
        clock_now() + (filming
                           ? fmax(FILMING_SECONDS, job->settings.timeout)
                           : job->settings.timeout + SECONDS_A_PHOTO * (double)job->photos.count);
    watch->setup.matchers[job->request.matcher] = watch->setup.matchers[MATCHER_NETWORK] = true;
    watch->setup.options.enrolling = true;
    watch->setup.options.photo = true;
    /* The pixel matcher exists for machines without networks; any other must have these. */
    watch->setup.networks_are_optional = job->request.matcher == MATCHER_PIXELS;
    bool begun = watch_begin(watch, job);
    gathering->has_networks = watch->greeting.has_networks || !watch->setup.networks_are_optional;
    bool taken = begun && (filming ? take_frames : take_photos)(gathering);
    watch_end(watch);
    return taken && suffices(gathering);
}

static bool announce(struct gathering *gathering, const struct look *look)
{
    struct job *job = gathering->job;
    const char *remark = NULL;
    if (!gathering->has_networks)
        remark = "the photo check is off for this look, because its networks are not installed";
    else if (!look->photo_check)
        remark = "the photo check is off for this look, because the camera delivers no colour";
    else if (!job->settings.refuse.photos)
        remark = "the photo check is off in the settings";
    else if (job->photos.count == 0 && look->photo_baseline < match_photo_threshold(look))
        remark = "warning: the photo check would refuse these frames; try more even light";
    return !remark || job_note(job, NOTE_NO_PHOTO, "%s", remark);
}

bool gather_look(struct job *job, struct look *look)
{
    struct gathering *gathering = allocate(1, sizeof *gathering);
    gathering->job = job;
    /* Photos are judged before the camera is woken, but not before we know that there is one. */
    bool gathered = job->photos.count > 0
                        ? source_for_model(job, NULL, &gathering->camera) &&
                              take_samples(gathering) && choose_camera(gathering, true)
                        : choose_camera(gathering, false) && take_samples(gathering);
    if (gathered) {
        samples_keep(gathering->candidates, gathering->count, look);
        text_copy(look->camera, sizeof look->camera, gathering->camera.device.identity);
        memcpy(look->extractor, gathering->watch.greeting.extractors[look->matcher],
               EXTRACTOR_SIZE);
        look->enrolled_at = time(NULL);
        /* Only frames that are lit and grey turn it off: a dark or silent camera proves nothing. */
        bool grey = gathering->camera_lit && !gathering->camera_colour;
        look->photo_check = gathering->has_networks && !grey;
        gathered = announce(gathering, look);
    }
    free(gathering);
    return gathered;
}
