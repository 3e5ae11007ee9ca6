/* The public interface: from pictures to faces. */
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/enrol.h"
#include "core/names.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"
#include "vision/image/decoders.h"

enum { RGB_BYTES = 3 };

struct wmlrc_matcher {
    struct face_finder *finder;
};

void *api_fail(const struct error *cause, struct wmlrc_error *error)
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
        return api_fail(&cause, error);
    struct face_finder *finder =
        face_open((enum matcher)method, networks ? networks : WMLRC_PKGLIBDIR, false, &cause);
    if (!finder)
        return api_fail(&cause, error);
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
    struct face_options options = {.turns = FACE_TURNS_AUTO};
    face_see(matcher->finder, image, options, &face->as_probe);
    options.enrolling = true;
    if (face->as_probe.sight == SIGHT_USABLE)
        face_see(matcher->finder, image, options, &face->as_sample);
    image_free(image);
    if (face->as_probe.sight == SIGHT_USABLE)
        return face;
    struct error cause;
    error_set(&cause, "%s: %s", name, sight_names[face->as_probe.sight]);
    free(face);
    return api_fail(&cause, error);
}

struct wmlrc_face *wmlrc_face_from_photo(struct wmlrc_matcher *matcher, const char *path,
                                         struct wmlrc_error *error)
{
    struct error cause;
    struct image image;
    if (!image_load(path, IMAGE_PHOTO_SIDE, &image, &cause))
        return api_fail(&cause, error);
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
        return api_fail(&cause, error);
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
    return enrolment_objection(&face->as_sample, false);
}
