#include "vision/face/masked_views.h"

#include <math.h>
#include <string.h>

#include "core/vector.h"
#include "vision/face/alignment.h"

enum { VIEWS = 3 };

static const float strength_power = 4;

/* Shadowed eyes can pass for sunglasses in one view, so any that is usable tells the cover. */
static bool tells_cover_better(struct reading one, struct reading other)
{
    bool usable = one.sight == SIGHT_USABLE;
    return usable == (other.sight == SIGHT_USABLE) ? one.strength > other.strength : usable;
}

void masked_views_add(struct net *detector, struct net *recogniser, const struct image *frame,
                      struct affine pose, float gain, struct features *features)
{
    struct reading best = recogniser_read(features);
    float total = powf(best.strength, strength_power);
    for (int view = 1; view < VIEWS; view++) {
        pose = alignment_mirrored(detector, frame, pose);
        struct image aligned = crop_square(frame, ALIGNED_SIDE, pose, 0);
        struct image bright = image_amplify(&aligned, gain);
        struct features next;
        struct reading reading = {0};
        if (recogniser_run(recogniser, &bright, &next))
            reading = recogniser_read(&next);
        float weight = powf(reading.strength, strength_power);
        image_free(&bright);
        image_free(&aligned);
        total += weight;
        for (int row = 0; weight > 0 && row < NETWORK_MODULES; row++) {
            vector_scale(features->modules[row], 1 - weight / total, NETWORK_MODULE_SIZE);
            vector_add(features->modules[row], weight / total, next.modules[row],
                       NETWORK_MODULE_SIZE);
        }
        if (weight > 0 && tells_cover_better(reading, best)) {
            best = reading;
            memcpy(features->bands, next.bands, sizeof next.bands);
        }
    }
}
