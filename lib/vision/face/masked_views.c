#include "vision/face/masked_views.h"

#include <math.h>
#include <string.h>

#include "core/vector.h"
#include "vision/face/alignment.h"

enum { VIEWS = 3 };

static const float strength_power = 4;

static float weight_of(const struct features *features)
{
    return powf(recogniser_read(features).strength, strength_power);
}

/* Shadowed eyes can pass for sunglasses in one view, so any that is usable tells the cover. */
static bool tells_cover_better(const struct features *one, const struct features *other)
{
    struct reading new = recogniser_read(one), old = recogniser_read(other);
    bool usable = new.sight == SIGHT_USABLE;
    return usable == (old.sight == SIGHT_USABLE) ? new.strength > old.strength : usable;
}

void masked_views_add(struct net *detector, struct net *recogniser, const struct image *frame,
                      struct affine pose, float gain, struct features *features)
{
    float total = weight_of(features);
    struct features best = *features;
    for (int view = 1; view < VIEWS; view++) {
        pose = alignment_mirrored(detector, frame, pose);
        struct image aligned = crop_square(frame, ALIGNED_SIDE, pose, 0);
        struct image bright = image_amplify(&aligned, gain);
        struct features next;
        float weight = recogniser_run(recogniser, &bright, &next) ? weight_of(&next) : 0;
        image_free(&bright);
        image_free(&aligned);
        total += weight;
        for (int row = 0; weight > 0 && row < NETWORK_MODULES; row++) {
            vector_scale(features->modules[row], 1 - weight / total, NETWORK_MODULE_SIZE);
            vector_add(features->modules[row], weight / total, next.modules[row],
                       NETWORK_MODULE_SIZE);
        }
        if (weight > 0 && tells_cover_better(&next, &best))
            best = next;
    }
    memcpy(features->bands, best.bands, sizeof best.bands);
}
