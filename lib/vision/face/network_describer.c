/* The network matcher's eye: YuNet finds and aligns the face, and MobileFaceNet describes it. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "vision/face/alignment.h"
#include "vision/face/average.h"
#include "vision/face/describer.h"
#include "vision/face/detector.h"
#include "vision/face/masked_views.h"
#include "vision/face/quality.h"
#include "vision/face/recogniser.h"

static const float sample_strength_min = 6, masked_sample_strength_min = 4.5F;
static const float support_a_strength = 0.03F;
static const float sample_confidence_min = 0.8F;

struct networks {
    struct net *detector, *recogniser;
    float strength; /* of the last face described */
    struct average average;
    float average_strength; /* of the last face described in the average's track */
};

static void close_networks(void *state)
{
    struct networks *networks = state;
    net_close(networks->detector);
    net_close(networks->recogniser);
    free(networks);
}

static void *open_networks(const struct network_files *files, struct error *error)
{
    struct networks *networks = allocate(1, sizeof *networks);
    networks->detector = net_load(files, NET_DETECTOR, error);
    networks->recogniser = networks->detector ? net_load(files, NET_RECOGNISER, error) : NULL;
    if (networks->recogniser)
        return networks;
    close_networks(networks);
    return NULL;
}

static void warm(void *state)
{
    struct networks *networks = state;
    net_warm(networks->detector);
    net_warm(networks->recogniser);
}

static const uint8_t *extractor(const void *state)
{
    return net_hash(((const struct networks *)state)->recogniser);
}

static bool find(void *state, const struct image *frame, bool still, struct place *place)
{
    struct detection found;
    if (!detect_in_frame(((struct networks *)state)->detector, frame, still, &found))
        return false;
    *place = (struct place){.box = found.box,
                            .pose = pose_from_landmarks(found.landmarks),
                            .confidence = found.score,
                            .share = found.box.width / (float)image_shorter_side(frame),
                            .rival = found.rival};
    return true;
}

static void align(void *state, const struct image *frame, struct place *place)
{
    float score = alignment_refine(((struct networks *)state)->detector, frame, &place->pose);
    place->confidence = (place->confidence + score) / 2;
}

static enum flaw flaw_of(const struct image *aligned, const struct place *place,
                         struct reading reading)
{
    enum flaw flaw = quality_flaw(aligned, place, reading.cover);
    bool clear = reading.cover == COVER_MASK
                     ? reading.strength >= masked_sample_strength_min
                     : reading.strength >= sample_strength_min &&
                           place->confidence >= sample_confidence_min && !quality_is_profile(place);
    return flaw == FLAW_NONE && !clear ? FLAW_UNCLEAR : flaw;
}

/* Black beyond the frame: repeating its edge raises strangers' scores. */
static struct image aligned_face(const struct image *frame, struct affine pose)
{
    return crop_square(frame, ALIGNED_SIDE, pose, 0);
}

/* Fills in sight, cover and values. A sample's values are those of both its mirror images. */
static struct reading recognise(struct networks *networks, const struct image *frame,
                                struct affine pose, float gain, bool sample,
                                struct sighting *sighting)
{
    struct image aligned = aligned_face(frame, pose), face = image_amplify(&aligned, gain);
    image_free(&aligned);
    struct features features;
    struct reading reading = {0};
    if (recogniser_run(networks->recogniser, &face, &features)) {
        reading = recogniser_read(&features);
        if (reading.cover == COVER_MASK || reading.sight == SIGHT_HIDDEN) {
            masked_views_add(networks->detector, networks->recogniser, frame, pose, gain,
                             &features);
            reading = recogniser_read(&features);
        } else if (sample) {
            recogniser_add_mirror(networks->recogniser, &face, &features);
        }
        memcpy(sighting->values, features.modules, sizeof features.modules);
    }
    image_free(&face);
    sighting->cover = reading.cover;
    sighting->sight = reading.sight;
    networks->strength = reading.strength;
    return reading;
}

/* The average is aligned afresh: the detector, too, does better with less noise. */
static void recognise_average(struct networks *networks, float gain, struct sighting *sighting)
{
    struct image mean = average_take(&networks->average, gain);
    struct place place = {.pose = {1, 0, AVERAGE_MARGIN, 0, 1, AVERAGE_MARGIN}};
    align(networks, &mean, &place);
    networks->average_strength =
        recognise(networks, &mean, place.pose, 1, false, sighting).strength;
    image_free(&mean);
}

static void describe(void *state, const struct image *frame, const struct place *place,
                     bool enrolling, struct sighting *sighting)
{
    struct networks *networks = state;
    struct image aligned = aligned_face(frame, place->pose);
    struct light light = quality_light(&aligned);
    float gain = quality_gain(light);
    if (quality_is_dark(light)) {
        sighting->sight = SIGHT_DARK;
        networks->strength = 0;
    } else if (enrolling || !place->track || !quality_is_noisy(light)) {
        struct reading reading = recognise(networks, frame, place->pose, gain, enrolling, sighting);
        sighting->flaw = enrolling ? flaw_of(&aligned, place, reading) : FLAW_NONE;
    } else {
        /* A track's first frame is also read alone, only to tell which way up it is. */
        if (networks->average.track != place->track)
            networks->average_strength =
                recognise(networks, frame, place->pose, gain, false, &(struct sighting){0})
                    .strength;
        sighting->sight = SIGHT_FOLLOWED;
        if (average_add(&networks->average, frame, place->pose, place->track, light.noise))
            recognise_average(networks, gain, sighting);
        networks->strength = networks->average_strength;
    }
    image_free(&aligned);
}

/* The detector can be as sure of a face upside down as of a masked one. The recogniser makes much
 * less of it. */
static float support(const void *state)
{
    return support_a_strength * ((const struct networks *)state)->strength;
}

const struct describer network_describer = {
    .open = open_networks,
    .close = close_networks,
    .warm = warm,
    .extractor = extractor,
    .find = find,
    .align = align,
    .describe = describe,
    .support = support,
    .sure = 1.07F,
};
