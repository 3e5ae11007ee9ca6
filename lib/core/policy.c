#include "core/policy.h"

struct policy policy_default(enum level level)
{
    struct policy policy = {.level = level, .nod = true, .refuse_photos = true};
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        policy.covers[cover].allow = true;
    return policy;
}

bool policy_uses(const struct policy *policy, enum matcher matcher)
{
    return matcher != MATCHER_PIXELS || policy->level != LEVEL_STRICT;
}

bool policy_checks_photos(const struct policy *policy, const struct look *look)
{
    return policy->refuse_photos && look->photo_check;
}

/* A print cannot nod, so with the nod a dim or blurred face gets the benefit of the doubt. */
float policy_photo_threshold(const struct policy *policy)
{
    return policy->nod ? -4.5F : -1.5F;
}

float policy_threshold(const struct policy *policy, enum matcher matcher, enum cover cover)
{
    float configured = policy->covers[cover].threshold;
    return matcher == MATCHER_NETWORK && configured > 0
               ? configured
               : match_threshold(matcher, policy->level, cover);
}
