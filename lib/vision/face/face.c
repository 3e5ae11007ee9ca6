#include "vision/face/face.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "vision/face/describer.h"
#include "vision/face/photo.h"
#include "vision/face/tracker.h"
#include "vision/face/video.h"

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
    /* The rotation that last proved best. The others are tried only when a frame's certainty falls
     * below `enough`, which is lowered for a face, such as a covered one, that is never sure. */
    int best_turns;
    float enough;
    struct face_options options; /* for the frame in hand */
    struct tracker tracker;
    struct video video;
    double stage_start;
    float seconds[STAGE_COUNT];
};

/* A frame under one rotation, and the face in it. */
struct rotation {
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
    video_free(&finder->video);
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

static const struct image *upright_image(const struct rotation *rotation, const struct image *frame)
{
    return rotation->turns ? &rotation->turned : frame;
}

/* The face's pose in the frame as it came. */
static struct affine unturned_pose(const struct rotation *rotation, const struct image *frame)
{
    struct affine pose = rotation->place.pose;
    for (int turn = rotation->turns; turn > 0; turn--) {
        float last_row = (float)(turn % 2 ? frame->height : frame->width) - 1;
        pose = (struct affine){pose.yx, pose.yy, pose.y0, -pose.xx, -pose.xy, last_row - pose.x0};
    }
    return pose;
}

static bool find(struct face_finder *finder, const struct image *upright, struct rotation *rotation)
{
    struct place *place = &rotation->place;
    if (tracker_recall(&finder->tracker, upright, rotation->turns, place))
        return true;
    bool found = finder->describer->find(finder->state, upright, !finder->options.video, place);
    if (found)
        tracker_remember(&finder->tracker, upright, rotation->turns, place);
    return found;
}

static struct rotation locate(struct face_finder *finder, const struct image *frame, int turns)
{
    struct rotation rotation = {.turns = turns};
    if (turns)
        rotation.turned = image_turn(frame, turns);
    const struct image *upright = upright_image(&rotation, frame);
    bool found = find(finder, upright, &rotation);
    end_stage(finder, STAGE_FIND);
    if (found)
        finder->describer->align(finder->state, upright, &rotation.place);
    else
        rotation.place = (struct place){0};
    end_stage(finder, STAGE_ALIGN);
    return rotation;
}

static void number_track(struct face_finder *finder, const struct image *frame,
                         struct rotation *rotation)
{
    if (finder->options.video && rotation->place.confidence > 0)
        rotation->place.track = video_track_number(&finder->video, unturned_pose(rotation, frame));
}

/* Fills the sighting, less its track, depth and photo score, and settles the certainty. */
static void describe(struct face_finder *finder, const struct image *frame,
                     struct rotation *rotation, struct sighting *sighting)
{
    const struct describer *describer = finder->describer;
    const struct place *place = &rotation->place;
    *sighting = (struct sighting){.turns = (uint32_t)rotation->turns,
                                  .box = place->box,
                                  .share = place->share,
                                  .rival = place->rival};
    if (place->confidence > 0) {
        describer->describe(finder->state, upright_image(rotation, frame), place,
                            finder->options.enrolling, sighting);
        rotation->certainty =
            place->confidence + (describer->support ? describer->support(finder->state) : 0);
    } else {
        sighting->sight = image_is_lit(frame) ? SIGHT_NO_FACE : SIGHT_DARK;
    }
    end_stage(finder, STAGE_DESCRIBE);
}

/* Goes on until one leaves no doubt, and keeps the best. */
static void try_other_rotations(struct face_finder *finder, const struct image *frame,
                                struct rotation *best, struct sighting *sighting)
{
    int first = best->turns;
    float sure = finder->describer->sure;
    for (int more = 1; more < TURNS_IN_A_CIRCLE && best->certainty < sure; more++) {
        struct rotation other = locate(finder, frame, (first + more) % TURNS_IN_A_CIRCLE);
        struct sighting other_sighting;
        if (other.place.confidence > nearly * best->place.confidence)
            describe(finder, frame, &other, &other_sighting);
        bool better = other.certainty > best->certainty;
        image_free(better ? &best->turned : &other.turned);
        if (better) {
            *best = other;
            *sighting = other_sighting;
        }
    }
    if (best->turns != first)
        number_track(finder, frame, best);
    if (best->certainty >= nearly * sure) {
        finder->best_turns = best->turns;
        finder->enough = nearly * fminf(sure, best->certainty);
    }
}

/* Returns the face's pose in the frame as it came. */
static struct affine find_and_describe(struct face_finder *finder, const struct image *frame,
                                       struct sighting *sighting)
{
    struct face_options options = finder->options;
    bool automatic = options.turns == FACE_TURNS_AUTO;
    struct rotation best = locate(finder, frame, automatic ? finder->best_turns : options.turns);
    number_track(finder, frame, &best);
    describe(finder, frame, &best, sighting);
    if (automatic && best.certainty < finder->enough)
        try_other_rotations(finder, frame, &best, sighting);
    sighting->track = best.place.track;

    if (options.photo && sighting->sight == SIGHT_USABLE)
        sighting->photo =
            photo_check_score(finder->photo_check, upright_image(&best, frame), sighting->box);
    end_stage(finder, STAGE_PHOTO);
    image_free(&best.turned);
    return unturned_pose(&best, frame);
}

static void begin_frame(struct face_finder *finder, struct face_options options)
{
    memset(finder->seconds, 0, sizeof finder->seconds);
    finder->stage_start = clock_now();
    finder->options = options;
    if (options.video)
        return;
    tracker_forget(&finder->tracker);
    video_free(&finder->video);
    finder->best_turns = 0;
    finder->enough = finder->describer->sure;
}

void face_see(struct face_finder *finder, const struct image *frame, struct face_options options,
              struct sighting *sighting)
{
    begin_frame(finder, options);
    if (!options.video) {
        find_and_describe(finder, frame, sighting);
    } else if (video_follow(&finder->video, frame, options.nod, sighting)) {
        end_stage(finder, STAGE_ALIGN);
        struct affine pose = find_and_describe(finder, frame, sighting);
        video_note(&finder->video, frame, pose, options.nod, sighting);
    }
    end_stage(finder, STAGE_ALIGN);
    sighting->matcher = finder->matcher;
}

bool face_pose(struct face_finder *finder, const struct image *frame, struct affine *pose)
{
    begin_frame(finder, (struct face_options){0});
    struct place place = locate(finder, frame, 0).place;
    *pose = place.pose;
    return place.confidence > 0;
}
