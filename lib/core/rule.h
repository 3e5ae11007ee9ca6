/* The attempt rule: from a stream of sightings to a verdict. */
#pragma once

#include "core/match.h"

enum {
    RULE_RUN = 3,         /* usable frames in a row that must match one look */
    RULE_FRAMES_MAX = 60, /* usable frames that an attempt may score */
};

struct policy {
    bool allow[COVER_COUNT];
    float thresholds[MATCHER_COUNT][COVER_COUNT];
    bool refuse_photos;
};

enum verdict {
    VERDICT_NO_FACE,
    VERDICT_TOO_DARK,
    VERDICT_HIDDEN,
    VERDICT_COVER_REFUSED,
    VERDICT_NOT_RECOGNISED,
    VERDICT_PHOTO,
    VERDICT_RECOGNISED,
    VERDICT_COUNT
};

/* How one look stands. */
struct standing {
    const struct look *look;
    struct scorer *scorer;
    struct score score; /* of the last frame that was scored */
    unsigned run, matches;
    float photo_sum; /* over the matching frames */
};

/* Zero it, set the policy, and add looks, which must outlive it. */
struct rule {
    struct policy policy;
    struct standing standings[LOOKS_MAX];
    size_t look_count;
    unsigned usable[MATCHER_COUNT];
    unsigned votes[VERDICT_COUNT]; /* what each frame spoke for */
    enum cover cover;              /* of the last usable frame */
    enum cover refused;            /* the last that was not allowed */
};

void rule_add_look(struct rule *rule, const struct look *look);
void rule_free(struct rule *rule);

/* Returns the look that came nearest to matching, or NULL if the sighting was not scored. */
const struct standing *rule_see(struct rule *rule, const struct sighting *sighting);

/* The policy's, raised for the number of looks. */
float rule_threshold(const struct rule *rule, enum matcher matcher, enum cover cover);

bool rule_checks_photos(const struct rule *rule, const struct look *look);

/* Whether further frames can change nothing. */
bool rule_is_settled(const struct rule *rule);

enum verdict rule_verdict(const struct rule *rule);
