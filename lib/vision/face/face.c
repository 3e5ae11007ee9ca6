#include "vision/face/face.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "vision/face/describer.h"
#include "vision/face/photo.h"
#include "vision/face/tracker.h"

enum { TURNS_IN_A_CIRCLE = 4 };

static const float nearly = 0.95F; /* as a factor on a confidence or a certainty */

static const struct describer *const describers[MATCHER_COUNT] = {
    [MATCHER_NETWORK] = &network_describer,
    [MATCHER_PIXELS] = &pixel_describer,
};

struct face_finder {
    enum matcher matcher;
    const struct describer *describer;
    void *state;
    struct photo_check *photo_check;
    /* A covered face may never leave no doubt, but need not win a contest in every frame. */
    int winning_turns;
    float enough; /* certainty to keep them */
    struct tracker tracker;
    uint32_t track; /* 0 outside a video */
    struct box last_box;
    double stage_start;
    float seconds[STAGE_COUNT];
};

/* A frame under one rotation, and the face in it. */
struct view {
    int turns;
    struct image turned; /* empty when the frame serves as it is */
    struct place place;  /* with confidence 0 when there is no face */
    float certainty;     /* that this is the right way up; 0 until the face is described */
};

struct face_finder *face_open_files(enum matcher matcher, const struct network_files *files,
                                    bool photo, struct error *error)
{
    struct face_finder *finder = allocate(1, sizeof *finder);
    finder->matcher = matcher;
    finder->describer = describers[matcher];
    finder->enough = finder->describer->sure;
    finder->state = finder->describer->open(files, error);
    if (finder->state && photo)
        finder->photo_check = photo_check_open(files, error);
    if (finder->state && (!photo || finder->photo_check))
        return finder;
    face_close(finder);
    return NULL;
}

struct face_finder *face_open(enum matcher matcher, const char *networks, bool photo,
                              struct error *error)
{
    struct network_files *files = network_files_open(networks);
    struct face_finder *finder = face_open_files(matcher, files, photo, error);
    network_files_close(files);
    return finder;
}

void face_close(struct face_finder *finder)
{
    if (!finder)
        return;
    if (finder->state)
        finder->describer->close(finder->state);
    photo_check_close(finder->photo_check);
    tracker_forget(&finder->tracker);
    free(finder);
}

bool face_can_check_photos(const struct network_files *files)
{
    return photo_check_is_present(files);
}

void face_warm(struct face_finder *finder)
{
    if (finder->describer->warm)
        finder->describer->warm(finder->state);
    if (finder->photo_check)
        photo_check_warm(finder->photo_check);
}

const uint8_t *face_extractor(const struct face_finder *finder)
{
    return finder->describer->extractor(finder->state);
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

static bool find(struct face_finder *finder, const struct image *upright, struct view *view)
{
    if (tracker_recall(&finder->tracker, upright, view->turns, &view->place))
        return true;
    bool found = finder->describer->find(finder->state, upright, &view->place);
    if (found)
        tracker_remember(&finder->tracker, upright, view->turns, &view->place);
    return found;
}

static struct view locate(struct face_finder *finder, const struct image *frame, int turns)
{
    struct view view = {.turns = turns};
    if (turns)
        view.turned = image_turn(frame, turns);
    bool found = find(finder, view_image(&view, frame), &view);
    end_stage(finder, STAGE_FIND);
    if (found)
        finder->describer->align(finder->state, view_image(&view, frame), &view.place);
    else
        view.place = (struct place){0};
    end_stage(finder, STAGE_ALIGN);
    return view;
}

static uint32_t track_number(struct face_finder *finder, struct box box)
{
    struct box last = finder->last_box;
    finder->last_box = box;
    if (finder->track && !(hypotf(box.x - last.x, box.y - last.y) < last.width / 4))
        finder->track++;
    return finder->track;
}

/* Fills the sighting, less its photo score, and settles the view's certainty. */
static void describe(struct face_finder *finder, const struct image *frame, bool enrolling,
                     struct view *view, struct sighting *sighting)
{
    const struct describer *describer = finder->describer;
    *sighting = (struct sighting){.matcher = finder->matcher,
                                  .turns = (uint32_t)view->turns,
                                  .box = view->place.box,
                                  .share = view->place.share,
                                  .rival = view->place.rival};
    if (view->place.confidence > 0) {
        sighting->track = view->place.track = track_number(finder, view->place.box);
        describer->describe(finder->state, view_image(view, frame), &view->place, enrolling,
                            sighting);
        view->certainty =
            view->place.confidence + (describer->support ? describer->support(finder->state) : 0);
    } else {
        sighting->sight = image_is_lit(frame) ? SIGHT_NO_FACE : SIGHT_DARK;
    }
    end_stage(finder, STAGE_DESCRIBE);
}

/* Tries the other rotations until one leaves no doubt, and keeps the best. */
static void hold_contest(struct face_finder *finder, const struct image *frame, bool enrolling,
                         struct view *best, struct sighting *sighting)
{
    int first = best->turns;
    float sure = finder->describer->sure;
    for (int more = 1; more < TURNS_IN_A_CIRCLE && best->certainty < sure; more++) {
        struct view rival = locate(finder, frame, (first + more) % TURNS_IN_A_CIRCLE);
        struct sighting rival_sighting;
        if (rival.place.confidence > nearly * best->place.confidence)
            describe(finder, frame, enrolling, &rival, &rival_sighting);
        bool better = rival.certainty > best->certainty;
        image_free(better ? &best->turned : &rival.turned);
        if (better) {
            *best = rival;
            *sighting = rival_sighting;
        }
    }
    if (best->certainty >= nearly * sure) {
        finder->winning_turns = best->turns;
        finder->enough = nearly * fminf(sure, best->certainty);
    }
}

void face_see(struct face_finder *finder, const struct image *frame, struct face_options options,
              struct sighting *sighting)
{
    memset(finder->seconds, 0, sizeof finder->seconds);
    finder->stage_start = clock_now();
    if (!options.video) {
        tracker_forget(&finder->tracker);
        finder->winning_turns = 0;
        finder->enough = finder->describer->sure;
    }
    if (!options.video || !finder->track)
        finder->track = options.video;
    bool automatic = options.turns == FACE_TURNS_AUTO;
    struct view view = locate(finder, frame, automatic ? finder->winning_turns : options.turns);
    describe(finder, frame, options.enrolling, &view, sighting);
    if (automatic && view.certainty < finder->enough)
        hold_contest(finder, frame, options.enrolling, &view, sighting);

    if (options.photo && sighting->sight == SIGHT_USABLE)
        sighting->photo =
            photo_check_score(finder->photo_check, view_image(&view, frame), sighting->box);
    end_stage(finder, STAGE_PHOTO);
    image_free(&view.turned);
}

bool face_pose(struct face_finder *finder, const struct image *frame, struct affine *pose)
{
    tracker_forget(&finder->tracker);
    struct view view = locate(finder, frame, 0);
    *pose = view.place.pose;
    return view.place.confidence > 0;
}
