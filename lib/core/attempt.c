#include "core/attempt.h"

static void mean_add(struct mean *mean, float value)
{
    mean->sum += value;
    mean->count++;
}

bool attempt_use_camera(struct attempt *attempt, const char *camera,
                        const struct extractors *extractors)
{
    bool any = false;
    for (size_t i = 0; i < attempt->gallery.count; i++) {
        const struct look *look = attempt->gallery.looks[i];
        struct progress *progress = &attempt->progress[i];
        progress->run = 0;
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
static bool advance(struct attempt *attempt, size_t index, const struct probe *probe, float photo)
{
    struct progress *progress = &attempt->progress[index];
    progress->last = gallery_compare(&attempt->gallery, index, probe);
    progress->run = progress->last.matches ? progress->run + 1 : 0;
    mean_add(&progress->any_photo, photo);
    /* The check is on the mean over every matching frame: in sixty, a print gets some lucky ones.
     */
    if (progress->last.matches)
        mean_add(&progress->matching_photo, photo);
    return progress->run >= ATTEMPT_RUN &&
           !fails_photo_check(attempt, index, progress->matching_photo);
}

static const struct progress *score_looks(struct attempt *attempt, const struct sighting *sighting)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    const struct progress *nearest = NULL;
    for (size_t i = 0; i < attempt->gallery.count; i++) {
        const struct progress *progress = &attempt->progress[i];
        if (!progress->in_use || attempt->gallery.looks[i]->matcher != probe.matcher)
            continue;
        if (advance(attempt, i, &probe, sighting->photo)) {
            attempt->admitted = attempt->gallery.looks[i];
            return progress;
        }
        if (!nearest || progress->last.score.value > nearest->last.score.value)
            nearest = progress;
    }
    attempt->votes[VERDICT_NOT_RECOGNISED]++;
    return nearest;
}

const struct progress *attempt_see(struct attempt *attempt, const struct sighting *sighting)
{
    static const enum verdict unusable[SIGHT_COUNT] = {[SIGHT_NO_FACE] = VERDICT_NO_FACE,
                                                       [SIGHT_DARK] = VERDICT_TOO_DARK,
                                                       [SIGHT_HIDDEN] = VERDICT_HIDDEN};
    if (attempt_is_settled(attempt) || sighting->sight == SIGHT_FOLLOWED)
        return NULL;
    /* These leave a run whole: an infrared emitter lights only every other frame. */
    if (sighting->sight != SIGHT_USABLE) {
        attempt->votes[unusable[sighting->sight]]++;
        return NULL;
    }
    attempt->usable[sighting->matcher]++;
    attempt->cover = sighting->cover;
    if (attempt->gallery.policy.covers[attempt->cover].allow)
        return score_looks(attempt, sighting);

    attempt->votes[VERDICT_COVER_REFUSED]++;
    attempt->refused = attempt->cover;
    for (size_t i = 0; i < attempt->gallery.count; i++)
        attempt->progress[i].run = 0;
    return NULL;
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
    if (commonest == VERDICT_NOT_RECOGNISED && looks_like_a_photo(attempt))
        return VERDICT_PHOTO;
    if (votes[commonest] > 0)
        return commonest;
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
