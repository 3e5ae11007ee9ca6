#include "core/rule.h"

#include <assert.h>

void rule_add_look(struct rule *rule, const struct look *look)
{
    assert(rule->look_count < LOOKS_MAX);
    rule->standings[rule->look_count++] =
        (struct standing){.look = look, .scorer = scorer_new(look)};
}

void rule_free(struct rule *rule)
{
    while (rule->look_count > 0)
        scorer_free(rule->standings[--rule->look_count].scorer);
}

float rule_threshold(const struct rule *rule, enum matcher matcher, enum cover cover)
{
    return rule->policy.thresholds[matcher][cover] + match_surcharge(matcher, rule->look_count);
}

bool rule_checks_photos(const struct rule *rule, const struct look *look)
{
    return rule->policy.refuse_photos && look->photo_check;
}

static enum verdict advance(const struct rule *rule, struct standing *standing,
                            const struct probe *probe, float photo)
{
    standing->score = scorer_score(standing->scorer, probe);
    if (!(standing->score.value > rule_threshold(rule, probe->matcher, probe->cover))) {
        standing->run = 0;
        return VERDICT_NOT_RECOGNISED;
    }
    standing->run++;
    standing->matches++;
    standing->photo_sum += photo;
    if (standing->run < RULE_RUN)
        return VERDICT_NOT_RECOGNISED;
    /* The mean over every matching frame: given sixty tries, a print gets some lucky ones. */
    bool live =
        standing->photo_sum / (float)standing->matches >= match_photo_threshold(standing->look);
    return live || !rule_checks_photos(rule, standing->look) ? VERDICT_RECOGNISED : VERDICT_PHOTO;
}

static const struct standing *score_looks(struct rule *rule, const struct sighting *sighting)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    const struct standing *nearest = NULL;
    enum verdict vote = VERDICT_NOT_RECOGNISED;
    for (size_t i = 0; i < rule->look_count; i++) {
        struct standing *standing = &rule->standings[i];
        if (standing->look->matcher != probe.matcher)
            continue;
        enum verdict verdict = advance(rule, standing, &probe, sighting->photo);
        if (!nearest || verdict > vote ||
            (verdict == vote && standing->score.value > nearest->score.value)) {
            nearest = standing;
            vote = verdict;
        }
    }
    rule->votes[vote]++;
    return nearest;
}

const struct standing *rule_see(struct rule *rule, const struct sighting *sighting)
{
    static const enum verdict unusable[] = {[SIGHT_NO_FACE] = VERDICT_NO_FACE,
                                            [SIGHT_DARK] = VERDICT_TOO_DARK,
                                            [SIGHT_HIDDEN] = VERDICT_HIDDEN};
    if (rule_is_settled(rule))
        return NULL;
    /* These leave a run whole: an infrared emitter lights only every other frame. */
    if (sighting->sight != SIGHT_USABLE) {
        rule->votes[unusable[sighting->sight]]++;
        return NULL;
    }
    rule->usable[sighting->matcher]++;
    rule->cover = sighting->cover;
    if (rule->policy.allow[rule->cover])
        return score_looks(rule, sighting);

    rule->votes[VERDICT_COVER_REFUSED]++;
    rule->refused = rule->cover;
    for (size_t i = 0; i < rule->look_count; i++)
        rule->standings[i].run = 0;
    return NULL;
}

bool rule_is_settled(const struct rule *rule)
{
    for (int matcher = 0; matcher < MATCHER_COUNT; matcher++)
        if (rule->usable[matcher] >= RULE_FRAMES_MAX)
            return true;
    return rule->votes[VERDICT_RECOGNISED] > 0;
}

enum verdict rule_verdict(const struct rule *rule)
{
    const unsigned *votes = rule->votes;
    if (votes[VERDICT_RECOGNISED] > 0)
        return VERDICT_RECOGNISED;
    if (votes[VERDICT_PHOTO] > 0)
        return VERDICT_PHOTO;
    enum verdict commonest = VERDICT_NOT_RECOGNISED;
    if (votes[VERDICT_COVER_REFUSED] > votes[commonest])
        commonest = VERDICT_COVER_REFUSED;
    if (votes[VERDICT_HIDDEN] > votes[commonest])
        commonest = VERDICT_HIDDEN;
    if (votes[commonest] > 0)
        return commonest;
    /* Half of a strobing camera's frames are dark even in an empty room. */
    return votes[VERDICT_TOO_DARK] > 2 * votes[VERDICT_NO_FACE] ? VERDICT_TOO_DARK
                                                                : VERDICT_NO_FACE;
}
