/* What a face must do to be accepted: the settings that bear on a verdict. */
#pragma once

#include "core/match.h"

struct policy {
    enum level level;
    bool nod; /* the head must be seen to move in depth */
    bool refuse_photos;
    struct {
        bool allow;
        float threshold; /* for the network matcher; 0 leaves it to the level */
    } covers[COVER_COUNT];
};

/* Every cover allowed, and every check on. */
struct policy policy_default(enum level level);

/* Whether looks of this matcher may admit anyone. */
bool policy_uses(const struct policy *policy, enum matcher matcher);

bool policy_checks_photos(const struct policy *policy, const struct look *look);

/* What the mean photo score of an attempt's frames must reach. */
float policy_photo_threshold(const struct policy *policy);

/* The score that a face must exceed against a single look of bare samples. */
float policy_threshold(const struct policy *policy, enum matcher matcher, enum cover cover);
