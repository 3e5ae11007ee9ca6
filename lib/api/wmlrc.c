#pragma GCC visibility push(default)
#include "wmlrc.h"
#pragma GCC visibility pop

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/match.h"
#include "core/names.h"
#include "core/samples.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"
#include "vision/image/decoders.h"

#define SAME(public, private) _Static_assert((int)(public) == (int)(private), "the ABI is fixed")
SAME(WMLRC_NETWORK, MATCHER_NETWORK);
SAME(WMLRC_PIXELS, MATCHER_PIXELS);
SAME(WMLRC_STANDARD, LEVEL_STANDARD);
SAME(WMLRC_STRICT, LEVEL_STRICT);
SAME(WMLRC_BARE, COVER_BARE);
SAME(WMLRC_MASK, COVER_MASK);
SAME(WMLRC_SUNGLASSES, COVER_SUNGLASSES);
SAME(WMLRC_FACES_MIN, LOOK_SAMPLES_MIN);
SAME(WMLRC_FACES_MAX, CANDIDATES_MAX);

enum { RGB_BYTES = 3 };

struct wmlrc_matcher {
    struct face_finder *finder;
};

struct wmlrc_face {
    uint8_t extractor[EXTRACTOR_SIZE];
    struct sighting sighting;
};

struct wmlrc_look {
    struct look look;
    struct scorer *scorer;
};

static void *pass_on(const struct error *cause, struct wmlrc_error *error)
{
    if (error)
        text_copy(error->text, sizeof error->text, printable(cause->text).text);
    return NULL;
}

struct wmlrc_matcher *wmlrc_matcher_open(enum wmlrc_method method, const char *networks,
                                         struct wmlrc_error *error)
{
    struct error cause = {"the method is WMLRC_NETWORK or WMLRC_PIXELS"};
    if ((unsigned)method >= MATCHER_COUNT)
        return pass_on(&cause, error);
    struct face_finder *finder =
        face_open((enum matcher)method, networks ? networks : WMLRC_PKGLIBDIR, false, &cause);
    if (!finder)
        return pass_on(&cause, error);
    struct wmlrc_matcher *matcher = allocate(1, sizeof *matcher);
    matcher->finder = finder;
    return matcher;
}

void wmlrc_matcher_free(struct wmlrc_matcher *matcher)
{
    if (matcher)
        face_close(matcher->finder);
    free(matcher);
}

/* Frees the image. */
static struct wmlrc_face *see(struct wmlrc_matcher *matcher, struct image *image, const char *name,
                              struct wmlrc_error *error)
{
    struct wmlrc_face *face = allocate(1, sizeof *face);
    memcpy(face->extractor, face_extractor(matcher->finder), EXTRACTOR_SIZE);
    struct face_options options = {.turns = FACE_TURNS_AUTO, .enrolling = true};
    face_see(matcher->finder, image, options, &face->sighting);
    image_free(image);
    if (face->sighting.sight == SIGHT_USABLE)
        return face;
    struct error cause;
    error_set(&cause, "%s: %s", name, sight_names[face->sighting.sight]);
    free(face);
    return pass_on(&cause, error);
}

struct wmlrc_face *wmlrc_face_from_photo(struct wmlrc_matcher *matcher, const char *path,
                                         struct wmlrc_error *error)
{
    struct error cause;
    struct image image;
    if (!image_load(path, IMAGE_FRAME_SIDE, &image, &cause))
        return pass_on(&cause, error);
    return see(matcher, &image, path, error);
}

static bool accepts_shape(int width, int height, size_t stride, struct error *error)
{
    if (width < 1 || height < 1)
        return FAIL(error, "a picture cannot be %dx%d", width, height);
    if (stride < (size_t)width * RGB_BYTES)
        return FAIL(error, "a stride of %zu bytes is too short for %d RGB pixels", stride, width);
    return decoder_accepts_size((uint32_t)width, (uint32_t)height, error);
}

struct wmlrc_face *wmlrc_face_from_rgb(struct wmlrc_matcher *matcher, const uint8_t *pixels,
                                       int width, int height, size_t stride,
                                       struct wmlrc_error *error)
{
    struct error cause;
    if (!accepts_shape(width, height, stride, &cause))
        return pass_on(&cause, error);
    struct image image = image_new(width, height, RGB_BYTES);
    size_t row_bytes = (size_t)width * RGB_BYTES;
    for (size_t row = 0; row < (size_t)height; row++)
        memcpy(image.pixels + row * row_bytes, pixels + row * stride, row_bytes);
    return see(matcher, &image, "the picture", error);
}

void wmlrc_face_free(struct wmlrc_face *face)
{
    free(face);
}

const char *wmlrc_face_flaw(const struct wmlrc_face *face)
{
    return face->sighting.flaw == FLAW_NONE ? NULL : flaw_names[face->sighting.flaw];
}

/* Copies the faces that may become samples. Returns how many, or 0 if they make no look. */
static size_t choose_candidates(struct wmlrc_face *const *faces, size_t count,
                                struct sighting candidates[CANDIDATES_MAX], struct error *error)
{
    if (count > CANDIDATES_MAX)
        return FAIL(error, "a look takes at most %d faces, not %zu", CANDIDATES_MAX, count);
    size_t good = 0;
    for (size_t i = 0; i < count; i++) {
        if (memcmp(faces[i]->extractor, faces[0]->extractor, EXTRACTOR_SIZE) != 0)
            return FAIL(error, "the faces come from different methods or networks");
        if (!wmlrc_face_flaw(faces[i]))
            candidates[good++] = faces[i]->sighting;
    }
    if (good < LOOK_SAMPLES_MIN)
        return FAIL(error, "a look needs %d faces with no flaw, and there were %zu",
                    LOOK_SAMPLES_MIN, good);
    bool stranger[CANDIDATES_MAX];
    if (samples_find_strangers(candidates, good, stranger) > 0)
        return FAIL(error, "the faces are of more than one person");
    return good;
}

struct wmlrc_look *wmlrc_look_enrol(struct wmlrc_face *const *faces, size_t count,
                                    struct wmlrc_error *error)
{
    struct error cause;
    struct wmlrc_look *look = NULL;
    struct sighting *candidates = allocate(CANDIDATES_MAX, sizeof *candidates);
    size_t good = choose_candidates(faces, count, candidates, &cause);
    if (good > 0) {
        look = allocate(1, sizeof *look);
        samples_keep(candidates, good, &look->look);
        memcpy(look->look.extractor, faces[0]->extractor, EXTRACTOR_SIZE);
        look->scorer = scorer_new(&look->look);
    }
    free(candidates);
    return look ? look : pass_on(&cause, error);
}

void wmlrc_look_free(struct wmlrc_look *look)
{
    if (look)
        scorer_free(look->scorer);
    free(look);
}

bool wmlrc_look_score(struct wmlrc_look *look, const struct wmlrc_face *face,
                      enum wmlrc_security security, struct wmlrc_score *score,
                      struct wmlrc_error *error)
{
    *score = (struct wmlrc_score){0};
    if ((unsigned)security >= LEVEL_COUNT)
        return pass_on(&(struct error){"the security is WMLRC_STANDARD or WMLRC_STRICT"}, error);
    if (memcmp(face->extractor, look->look.extractor, EXTRACTOR_SIZE) != 0)
        return pass_on(&(struct error){"the look comes from another method or network"}, error);

    struct probe probe;
    probe_from_sighting(&probe, &face->sighting);
    score->cover = (enum wmlrc_cover)probe.cover;
    score->value = scorer_score(look->scorer, &probe).value;
    score->threshold = match_threshold(probe.matcher, (enum level)security, probe.cover);
    score->matches = score->value > score->threshold;
    return true;
}
