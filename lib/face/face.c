#include "face/face.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/deadline.h"
#include "base/memory.h"
#include "face/describer.h"
#include "face/photo.h"

enum { TURNS_IN_A_CIRCLE = 4 };

/* Factors on a confidence. */
static const float nearly = 0.95F, head_start = 1.015F;

static const struct describer *const describers[MATCHER_COUNT] = {
    [MATCHER_NETWORK] = &network_describer,
};

struct face_finder {
    enum matcher matcher;
    const struct describer *describer;
    void *state;
    struct photo_check *photo_check;
    int winning_turns; /* of the last contest between rotations, in this video */
    float winning_confidence;
    double stage_start;
    float seconds[STAGE_COUNT];
};

/* A frame under one rotation, and the face in it. */
struct view {
    int turns;
    struct image turned; /* empty when the frame serves as it is */
    struct place place;  /* with confidence 0 when there is no face */
};

struct face_finder *face_open(enum matcher matcher, const char *networks, bool photo,
                              struct error *error)
{
    struct face_finder *finder = allocate(1, sizeof *finder);
    finder->matcher = matcher;
    finder->describer = describers[matcher];
    finder->state = finder->describer->open(networks, error);
    if (finder->state && photo)
        finder->photo_check = photo_check_open(networks, error);
    if (finder->state && (!photo || finder->photo_check))
        return finder;
    face_close(finder);
    return NULL;
}

void face_close(struct face_finder *finder)
{
    if (!finder)
        return;
    if (finder->state)
        finder->describer->close(finder->state);
    photo_check_close(finder->photo_check);
    free(finder);
}

bool face_can_check_photos(const char *networks)
{
    return photo_check_is_present(networks);
}

void face_warm(struct face_finder *finder)
{
    if (finder->describer->warm)
        finder->describer->warm(finder->state);
    if (finder->photo_check)
        photo_check_warm(finder->photo_check);
}

const uint8_t *face_maker(const struct face_finder *finder)
{
    return finder->describer->maker(finder->state);
}

const float *face_stage_seconds(const struct face_finder *finder)
{
    return finder->seconds;
}

static void end_stage(struct face_finder *finder, enum face_stage stage)
{
    double now = clock_now();
    finder->seconds[stage] += (float)(now - finder->stage_start);
    finder->stage_start = now;
}

static const struct image *view_image(const struct view *view, const struct image *frame)
{
    return view->turns ? &view->turned : frame;
}

static struct view look_at(struct face_finder *finder, const struct image *frame, int turns)
{
    struct view view = {.turns = turns};
    if (turns)
        view.turned = image_turn(frame, turns);
    bool found = finder->describer->find(finder->state, view_image(&view, frame), &view.place);
    end_stage(finder, STAGE_FIND);
    if (found)
        finder->describer->align(finder->state, view_image(&view, frame), &view.place);
    else
        view.place = (struct place){0};
    end_stage(finder, STAGE_ALIGN);
    return view;
}

/* Starts with the rotation that last won, and stops as soon as one leaves no doubt. */
static struct view look_all_round(struct face_finder *finder, const struct image *frame)
{
    int first = finder->winning_turns;
    float sure = finder->describer->sure;
    struct view best = look_at(finder, frame, first);
    /* A covered face may never make the detector sure, but need not win again in every frame. */
    if (finder->winning_confidence >= nearly * sure &&
        best.place.confidence >= nearly * fminf(sure, finder->winning_confidence))
        return best;
    float to_beat = best.place.confidence * head_start;
    for (int more = 1; more < TURNS_IN_A_CIRCLE && best.place.confidence < sure; more++) {
        struct view view = look_at(finder, frame, (first + more) % TURNS_IN_A_CIRCLE);
        bool better = view.place.confidence > to_beat;
        image_free(better ? &best.turned : &view.turned);
        if (better) {
            best = view;
            to_beat = view.place.confidence;
        }
    }
    if (best.place.confidence >= nearly * sure) {
        finder->winning_turns = best.turns;
        finder->winning_confidence = best.place.confidence;
    }
    return best;
}

void face_see(struct face_finder *finder, const struct image *frame, struct face_options options,
              struct sighting *sighting)
{
    memset(sighting, 0, sizeof *sighting);
    memset(finder->seconds, 0, sizeof finder->seconds);
    finder->stage_start = clock_now();
    if (!options.video) {
        finder->winning_turns = 0;
        finder->winning_confidence = 0;
    }
    struct view view = options.turns == FACE_TURNS_AUTO ? look_all_round(finder, frame)
                                                        : look_at(finder, frame, options.turns);
    const struct image *upright = view_image(&view, frame);
    sighting->matcher = finder->matcher;
    sighting->turns = (uint32_t)view.turns;
    sighting->box = view.place.box;

    if (view.place.confidence > 0)
        finder->describer->describe(finder->state, upright, &view.place, options.enrolling,
                                    sighting);
    else
        sighting->sight = image_is_lit(frame) ? SIGHT_NO_FACE : SIGHT_DARK;
    end_stage(finder, STAGE_DESCRIBE);

    if (options.photo && sighting->sight == SIGHT_USABLE)
        sighting->photo = photo_check_score(finder->photo_check, upright, sighting->box);
    end_stage(finder, STAGE_PHOTO);
    image_free(&view.turned);
}

bool face_pose(struct face_finder *finder, const struct image *frame, struct affine *pose)
{
    struct view view = look_at(finder, frame, 0);
    *pose = view.place.pose;
    return view.place.confidence > 0;
}
