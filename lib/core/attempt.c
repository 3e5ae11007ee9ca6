#include "core/attempt.h"

#include <math.h>
#include <string.h>

#include "core/nod.h"

/* Whoever is at the keyboard is no smaller than this share of the frame, which is a face about a
 * metre from a wide lens, and has no face beside them that is this much larger. */
static const float share_min = 0.14F, rival_max = 1.1F;

static void mean_add(struct mean *mean, float value)
{
    mean->sum += value;
    mean->count++;
}

static void end_runs(struct attempt *attempt, enum matcher matcher)
{
    for (size_t i = 0; i < attempt->gallery.count; i++)
        if (attempt->gallery.looks[i]->matcher == matcher) {
            attempt->progress[i].run = 0;
            attempt->progress[i].nodded = false;
        }
}

bool attempt_use_camera(struct attempt *attempt, const char *camera,
                        const struct extractors *extractors)
{
    bool any = false;
    memset(attempt->followed, 0, sizeof attempt->followed);
    for (size_t i = 0; i < attempt->gallery.count; i++) {
        const struct look *look = attempt->gallery.looks[i];
        struct progress *progress = &attempt->progress[i];
        end_runs(attempt, look->matcher);
        progress->in_use =
            look_is_on(look, camera) && look_is_from(look, extractors->of[look->matcher]);
        any |= progress->in_use;
    }
    return any;
}

static bool fails_photo_check(const struct attempt *attempt, size_t index, struct mean photo)
{
    const struct look *look = attempt->gallery.looks[index];
    return policy_checks_photos(&attempt->gallery.policy, look) && photo.count > 0 &&
           photo.sum / (float)photo.count < policy_photo_threshold(&attempt->gallery.policy);
}

/* Returns whether the look now admits. */
static bool advance(struct attempt *attempt, size_t index, const struct probe *probe, float photo,
                    bool nodding)
{
    struct progress *progress = &attempt->progress[index];
    progress->last = gallery_compare(&attempt->gallery, index, probe);
    progress->run = progress->last.matches ? progress->run + 1 : 0;
    progress->nodded = progress->last.matches && (progress->nodded || nodding);
    mean_add(&progress->any_photo, photo);
    /* The check is on the mean of all matching frames: in sixty, a print gets some lucky ones. */
    if (progress->last.matches)
        mean_add(&progress->matching_photo, photo);
    return progress->run >= ATTEMPT_RUN && (progress->nodded || !attempt->gallery.policy.nod) &&
           !fails_photo_check(attempt, index, progress->matching_photo);
}

static const struct progress *score_looks(struct attempt *attempt, const struct sighting *sighting,
                                          bool nodding)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    const struct progress *nearest = NULL;
    for (size_t i = 0; i < attempt->gallery.count; i++) {
        const struct progress *progress = &attempt->progress[i];
        if (!progress->in_use || attempt->gallery.looks[i]->matcher != probe.matcher)
            continue;
        if (advance(attempt, i, &probe, sighting->photo, nodding)) {
            attempt->admitted = attempt->gallery.looks[i];
            return progress;
        }
        if (!nearest || progress->last.score.value > nearest->last.score.value)
            nearest = progress;
    }
    attempt->votes[VERDICT_NOT_RECOGNISED]++;
    return nearest;
}

/* Returns whether the sighting shows the nod, itself or in a frame that it is the average of. */
static bool follow(struct attempt *attempt, const struct sighting *sighting)
{
    struct followed *followed = &attempt->followed[sighting->matcher];
    if (sighting->track != followed->track || !sighting->track) {
        *followed = (struct followed){.track = sighting->track};
        end_runs(attempt, sighting->matcher);
    }
    float progress = nod_progress(sighting);
    attempt->nod = fmaxf(attempt->nod, progress);
    bool nodding = progress >= 1 || (followed->nodding && followed->cover == sighting->cover);
    followed->nodding = nodding && sighting->sight == SIGHT_FOLLOWED;
    followed->cover = sighting->cover;
    if (nodding)
        followed->due = ATTEMPT_RUN;
    return nodding;
}

static bool may_score(struct attempt *attempt, enum matcher matcher)
{
    unsigned *due = &attempt->followed[matcher].due;
    if (*due == 0)
        return !attempt->gallery.policy.nod || attempt->usable[matcher] < ATTEMPT_WAITING_MAX;
    --*due;
    return true;
}

static const struct progress *refuse(struct attempt *attempt, const struct sighting *sighting,
                                     enum verdict why)
{
    attempt->votes[why]++;
    end_runs(attempt, sighting->matcher);
    return NULL;
}

const struct progress *attempt_see(struct attempt *attempt, const struct sighting *sighting)
{
    static const enum verdict unusable[SIGHT_COUNT] = {[SIGHT_NO_FACE] = VERDICT_NO_FACE,
                                                       [SIGHT_DARK] = VERDICT_TOO_DARK,
                                                       [SIGHT_HIDDEN] = VERDICT_HIDDEN};
    if (attempt_is_settled(attempt))
        return NULL;
    /* These leave a run whole: an infrared emitter lights only every other frame. */
    if (sighting->sight != SIGHT_USABLE && sighting->sight != SIGHT_FOLLOWED) {
        attempt->votes[unusable[sighting->sight]]++;
        attempt->followed[sighting->matcher].nodding &= sighting->sight == SIGHT_DARK;
        return NULL;
    }
    bool nodding = attempt->gallery.policy.nod && follow(attempt, sighting);
    if (sighting->sight == SIGHT_FOLLOWED)
        return NULL;
    attempt->cover = sighting->cover;
    if (sighting->share < share_min || sighting->rival > rival_max)
        return refuse(attempt, sighting, VERDICT_TOO_FAR);
    if (!may_score(attempt, sighting->matcher))
        return NULL;
    attempt->usable[sighting->matcher]++;
    if (attempt->gallery.policy.covers[attempt->cover].allow)
        return score_looks(attempt, sighting, nodding);
    attempt->refused = attempt->cover;
    return refuse(attempt, sighting, VERDICT_COVER_REFUSED);
}

bool attempt_is_settled(const struct attempt *attempt)
{
    for (int matcher = 0; matcher < MATCHER_COUNT; matcher++)
        if (attempt->usable[matcher] >= ATTEMPT_FRAMES_MAX)
            return true;
    return attempt->admitted;
}

/* By all frames, matching or not, so that the holder of a print does not learn that it matches. */
static bool looks_like_a_photo(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->gallery.count; i++)
        if (fails_photo_check(attempt, i, attempt->progress[i].any_photo))
            return true;
    return false;
}

enum verdict attempt_verdict(const struct attempt *attempt)
{
    const unsigned *votes = attempt->votes;
    if (attempt->admitted)
        return VERDICT_RECOGNISED;
    enum verdict commonest = VERDICT_NOT_RECOGNISED;
    if (votes[VERDICT_COVER_REFUSED] > votes[commonest])
        commonest = VERDICT_COVER_REFUSED;
    if (votes[VERDICT_HIDDEN] > votes[commonest])
        commonest = VERDICT_HIDDEN;
    if (votes[VERDICT_TOO_FAR] > votes[commonest])
        commonest = VERDICT_TOO_FAR;
    if (commonest != VERDICT_NOT_RECOGNISED)
        return commonest;
    if (votes[commonest] > 0 && attempt->gallery.policy.nod && attempt->nod < 1)
        return VERDICT_NO_NOD;
    if (votes[commonest] > 0)
        return looks_like_a_photo(attempt) ? VERDICT_PHOTO : VERDICT_NOT_RECOGNISED;
    /* Half of a strobing camera's frames are dark even in an empty room. */
    return votes[VERDICT_TOO_DARK] > 2 * votes[VERDICT_NO_FACE] ? VERDICT_TOO_DARK
                                                                : VERDICT_NO_FACE;
}

const char *attempt_reason(const struct attempt *attempt)
{
    static const char *const reasons[VERDICT_COUNT] = {
        [VERDICT_NO_FACE] = "no face",
        [VERDICT_TOO_DARK] = "too dark",
        [VERDICT_TOO_FAR] = "come closer",
        [VERDICT_HIDDEN] = "a mask and sunglasses together hide too much",
        [VERDICT_NOT_RECOGNISED] = "not recognised",
        [VERDICT_NO_NOD] = "nod, or turn your head a little",
        [VERDICT_PHOTO] = "that looks like a photo",
        [VERDICT_RECOGNISED] = "recognised",
    };
    static const char *const refused[COVER_COUNT] = {
        [COVER_BARE] = "a bare face is not allowed by the settings",
        [COVER_MASK] = "a mask is not allowed; take it off",
        [COVER_SUNGLASSES] = "sunglasses are not allowed; take them off",
    };
    enum verdict verdict = attempt_verdict(attempt);
    return verdict == VERDICT_COVER_REFUSED ? refused[attempt->refused] : reasons[verdict];
}
