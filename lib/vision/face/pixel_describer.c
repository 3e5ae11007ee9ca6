#include "vision/face/pixel_describer.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/embed.h"
#include "common/base/memory.h"
#include "vision/cascade/locator.h"
#include "vision/face/crop.h"
#include "vision/face/quality.h"

EMBED(struct pixel_gauges, pixel_gauges, "tables/pixel-gauges.tables");

/* Readings of the gauges. */
static const float least_face = 0.3F, clear_face = 0.6F, upright_face = 0.75F;
static const float covered = 0.5F, doubtfully_bare = 0.35F;

/* Names the layout and meaning of the values, and changes with them. */
static const uint8_t extractor[EXTRACTOR_SIZE] = "wmlrc pixel cells, version 1";

struct pixel_state {
    const struct pixel_gauges *gauges;
    struct locator *locator;
};

void *pixel_describer_open(const struct pixel_gauges *gauges, struct error *error)
{
    struct locator *locator = locator_open(error);
    if (!locator)
        return NULL;
    struct pixel_state *state = allocate(1, sizeof *state);
    *state = (struct pixel_state){gauges, locator};
    return state;
}

static void *open_state(const struct network_files *files, struct error *error)
{
    (void)files;
    return pixel_describer_open(&pixel_gauges, error);
}

static void close_state(void *state)
{
    locator_close(((struct pixel_state *)state)->locator);
    free(state);
}

static const uint8_t *extractor_of(const void *state)
{
    (void)state;
    return extractor;
}

/* The cascades also fire on walls and shirts, which the gauges then tell from faces. */
static float face_reading(const struct pixel_gauges *gauges, const struct image *frame,
                          struct pose *pose)
{
    float traits[TRAIT_COUNT];
    *pose = pixel_align(gauges, frame, *pose);
    pixel_traits(gauges, frame, *pose, traits);
    return traits[TRAIT_FACE];
}

static bool find(void *state, const struct image *frame, bool still, struct place *place)
{
    const struct pixel_state *pixels = state;
    struct pose pose, other;
    if (!locator_find_two(pixels->locator, frame, false, &pose, &other) &&
        !(still && locator_find_two(pixels->locator, frame, true, &pose, &other)))
        return false;
    *place = (struct place){.pose = pose_as_affine(pose), .confidence = least_face};
    float rival = cabsf(other.axis) / cabsf(pose.axis);
    if (rival > 0 && face_reading(pixels->gauges, frame, &other) >= clear_face)
        place->rival = rival;
    return true;
}

static void align(void *state, const struct image *frame, struct place *place)
{
    const struct pixel_gauges *gauges = ((struct pixel_state *)state)->gauges;
    struct pose pose = pose_from_affine(place->pose);
    float confidence = face_reading(gauges, frame, &pose), size = cabsf(pose.axis);
    if (confidence < least_face) {
        *place = (struct place){0};
        return;
    }
    struct box box = gauges->box;
    place->box =
        (struct box){crealf(pose.centre) + size * box.x, cimagf(pose.centre) + size * box.y,
                     size * box.width, size * box.height};
    place->pose = pose_as_affine(pose);
    place->confidence = confidence;
    place->share = place->box.width / (float)image_shorter_side(frame);
}

/* The gauges cannot judge a covered face, so any doubt about the cover is a flaw. */
static enum flaw flaw_of(const struct image *aligned, const struct place *place,
                         const float *traits)
{
    enum flaw flaw = quality_flaw(aligned, place, COVER_BARE);
    if (flaw != FLAW_TWO_FACES && flaw != FLAW_SMALL &&
        fmaxf(traits[TRAIT_MASK], traits[TRAIT_SUNGLASSES]) > doubtfully_bare)
        return FLAW_COVERED;
    return flaw == FLAW_NONE && traits[TRAIT_FACE] < clear_face ? FLAW_UNCLEAR : flaw;
}

static void describe(void *state, const struct image *frame, const struct place *place,
                     bool enrolling, struct sighting *sighting)
{
    struct pose pose = pose_from_affine(place->pose);
    struct image aligned = crop_square(frame, ALIGNED_SIDE, place->pose, IMAGE_REPEAT_EDGE);
    struct image face = pixel_face(frame, pose);
    if (quality_is_dark(quality_light(&aligned))) {
        sighting->sight = SIGHT_DARK;
    } else {
        float traits[TRAIT_COUNT];
        pixel_traits(((struct pixel_state *)state)->gauges, frame, pose, traits);
        bool mask = traits[TRAIT_MASK] > covered, sunglasses = traits[TRAIT_SUNGLASSES] > covered;
        sighting->sight = mask && sunglasses ? SIGHT_HIDDEN : SIGHT_USABLE;
        sighting->cover = mask ? COVER_MASK : sunglasses ? COVER_SUNGLASSES : COVER_BARE;
        sighting->flaw = enrolling ? flaw_of(&aligned, place, traits) : FLAW_NONE;
        pixel_values(&face, sighting->values);
    }
    image_free(&face);
    image_free(&aligned);
}

const struct describer pixel_describer = {
    .open = open_state,
    .close = close_state,
    .extractor = extractor_of,
    .find = find,
    .align = align,
    .sure = upright_face,
    .describe = describe,
};
