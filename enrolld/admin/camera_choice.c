#include "enrolld/admin/camera_choice.h"

#include <stdlib.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/devices/formats.h"
#include "enrolld/capture.h"

enum { REAL_FRAMES_WANTED = 5, SETTLING_FRAMES = 8 };

/* A mode that fails or stays silent can take the whole timeout. */
enum { FAILED_MODES_MAX = 2 };

/* How long a mode may take to give a bright picture, from its first frame. */
static const double settling_seconds = 1.5;

/* What one mode of one camera delivered. */
struct mode_test {
    struct camera_choice choice;
    struct camera_modes modes;
    unsigned pictures[PICTURE_COUNT];
    bool any_colour, any_tint;
    bool shuttered;
};

/* A colour camera in a dim room does no better in another mode, but an infrared one may. */
static unsigned good_frames(const struct mode_test *test)
{
    const unsigned *pictures = test->pictures;
    bool dim_will_do = test->any_colour || test->choice.source.kind == SOURCE_FOLDER;
    return pictures[PICTURE_BRIGHT] + (dim_will_do ? pictures[PICTURE_DIM] : 0);
}

static bool is_good(const struct mode_test *test)
{
    return good_frames(test) >= REAL_FRAMES_WANTED;
}

static unsigned real_frames(const struct mode_test *test)
{
    return test->pictures[PICTURE_BRIGHT] + test->pictures[PICTURE_DIM];
}

static bool is_real(const struct mode_test *test)
{
    return real_frames(test) >= REAL_FRAMES_WANTED;
}

/* A grey camera has no photo check, so that needs evidence which no scene can give. An evenly
 * tinted picture may be of a wall: it counts only if the camera says that it is an infrared one. */
static enum spectrum judge_spectrum(const struct mode_test *test)
{
    if (test->any_colour)
        return SPECTRUM_COLOUR;
    if (real_frames(test) == 0)
        return SPECTRUM_UNKNOWN;
    return !test->any_tint || test->choice.source.device.emitter_unit ? SPECTRUM_GREY
                                                                      : SPECTRUM_UNKNOWN;
}

static enum outcome watch(struct capture *capture, struct mode_test *test, struct error *error)
{
    const struct report *report = &capture->report;
    double end = 0;
    for (unsigned seen = 0; !is_good(test); seen++) {
        enum outcome outcome = capture_order(capture, ORDER_GLANCE, MATCHER_NETWORK, error);
        if (outcome != OUTCOME_DONE)
            return outcome == OUTCOME_ENDED ? OUTCOME_DONE : outcome;
        test->pictures[report->picture]++;
        test->any_colour |= report->colour;
        test->any_tint |= report->picture >= PICTURE_DIM && !report->grey;
        if (seen == 0)
            end = clock_now() + settling_seconds;
        if (seen >= SETTLING_FRAMES && good_frames(test) == 0 && clock_now() >= end)
            break;
    }
    return OUTCOME_DONE;
}

static enum outcome test_mode(struct job *job, const struct source *source, struct camera_mode mode,
                              struct mode_test *test, struct error *error)
{
    struct capture *capture = allocate(1, sizeof *capture);
    capture->source = *source;
    capture->source.mode = mode;
    capture->setup.deadline = clock_now() + job->settings.timeout;
    *test = (struct mode_test){.choice.source = *source};
    enum outcome outcome = capture_begin(capture, job, error);
    if (outcome == OUTCOME_DONE)
        outcome = watch(capture, test, error);
    test->modes = capture->modes;
    test->choice.source.mode = capture->modes.in_use;
    test->choice.spectrum = judge_spectrum(test);
    test->shuttered = capture->shuttered;
    capture_end(capture);
    free(capture);
    return outcome;
}

static enum outcome explain_no_picture(const struct mode_test *test, struct error *error)
{
    const struct device *device = &test->choice.source.device;
    const unsigned *pictures = test->pictures;
    if (pictures[PICTURE_BLANK] + pictures[PICTURE_SNOW] > pictures[PICTURE_BLACK])
        return STOP(error, OUTCOME_NO_CAMERA,
                    "%s: its frames are blank; open its shutter, or choose another with --camera",
                    device->path);
    return STOP(error, OUTCOME_NO_CAMERA, "%s: its frames are dark; %s", device->path,
                lighting_advice(device));
}

static bool is_grey_format(struct camera_mode mode)
{
    const struct format *format = format_find(mode.format);
    return format && format->layout == LAYOUT_GREY;
}

/* Tries each mode until one is good. If none is, the error is about the first, and `dim` gets the
 * first real picture unless it has one. */
static enum outcome test_camera(struct job *job, const struct source *source,
                                struct mode_test *test, struct mode_test *dim, struct error *error)
{
    struct camera_modes modes = {.count = 1};
    for (unsigned i = 0, failed = 0; i < modes.count && failed < FAILED_MODES_MAX; i++) {
        struct error cause;
        enum outcome outcome = test_mode(job, source, modes.candidates[i], test, &cause);
        if (i == 0)
            modes = test->modes;
        if (outcome == OUTCOME_DONE && is_good(test))
            return outcome;
        if (outcome == OUTCOME_DONE && is_real(test) && !is_real(dim))
            *dim = *test;
        failed += outcome != OUTCOME_DONE && test->pictures[PICTURE_SNOW] == 0;
        if (outcome == OUTCOME_DONE)
            outcome = explain_no_picture(test, &cause);
        if (outcome != OUTCOME_NO_CAMERA || test->shuttered)
            return STOP(error, outcome, "%s", cause.text);
        if (i == 0)
            *error = cause;
        if (i + 1 < modes.count)
            job_note(job, NOTE_NO_PHOTO, "%s has no good picture in %.4s at %ux%u",
                     source->device.path, (const char *)&test->modes.in_use.format,
                     test->modes.in_use.width, test->modes.in_use.height);
    }
    return OUTCOME_NO_CAMERA;
}

/* A camera's grey modes come last. If its colour ones failed only because the light came on late,
 * the grey one must not be taken. */
static void prefer_colour(struct job *job, struct mode_test *test)
{
    struct camera_mode first = test->modes.candidates[0];
    struct mode_test again;
    if (is_grey_format(test->modes.in_use) && !is_grey_format(first) &&
        test_mode(job, &test->choice.source, first, &again, &(struct error){0}) == OUTCOME_DONE &&
        is_real(&again))
        *test = again;
}

static enum outcome test_cameras(struct job *job, const struct sources *sources,
                                 struct mode_test *test, struct error *error)
{
    struct mode_test dim = {0};
    enum outcome outcome = OUTCOME_NO_CAMERA;
    for (size_t i = 0; i < sources->count; i++) {
        if (i > 0)
            job_note(job, NOTE_NO_PHOTO, "passed over %s", error->text);
        outcome = test_camera(job, &sources->all[i], test, &dim, error);
        if (outcome != OUTCOME_NO_CAMERA && outcome != OUTCOME_CAMERA_BUSY)
            return outcome;
    }
    *test = dim;
    return is_real(&dim) ? OUTCOME_DONE : outcome;
}

enum outcome camera_choose(struct job *job, struct camera_choice *choice, struct error *error)
{
    struct sources sources;
    enum outcome outcome = sources_find(&job->settings, NULL, &sources, error);
    if (outcome == OUTCOME_DONE)
        outcome = source_await_turn(job, clock_now() + job->settings.timeout, error);
    if (outcome != OUTCOME_DONE)
        return outcome;
    /* A folder is taken whatever it holds now, as it will hold other frames at a login. */
    struct mode_test test = {0};
    outcome = sources.all[0].kind == SOURCE_FOLDER
                  ? test_mode(job, &sources.all[0], (struct camera_mode){0}, &test, error)
                  : test_cameras(job, &sources, &test, error);
    if (outcome == OUTCOME_DONE)
        prefer_colour(job, &test);
    if (outcome == OUTCOME_DONE && test.any_tint && test.choice.spectrum == SPECTRUM_UNKNOWN &&
        job->descriptors.count > 0)
        job_note(job, NOTE_NO_PHOTO,
                 "the camera shows one hue; if it is infrared, enrol from it and not from photos");
    *choice = test.choice;
    return outcome;
}

void camera_choice_bind(const struct camera_choice *choice, struct look *look)
{
    text_copy(look->camera, sizeof look->camera, choice->source.device.identity);
    look->mode = choice->source.mode;
    look->spectrum = choice->spectrum;
}
