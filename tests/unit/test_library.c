/* libwmlrc.so, as another program meets it. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <wmlrc.h>

#include "common/base/memory.h"
#include "tests/support/testing.h"
#include "vision/image/codec.h"

enum { ENROLLED = 6, PADDING_BYTES = 13 };

static struct wmlrc_error error;

static struct wmlrc_matcher *open_matcher(enum wmlrc_method method)
{
    need_face("gt"); /* a skip must come before anything is allocated */
    struct wmlrc_matcher *matcher = wmlrc_matcher_open(method, need_networks(), &error);
    assert_non_null(matcher);
    return matcher;
}

static struct wmlrc_face *face_of(struct wmlrc_matcher *matcher, const char *path)
{
    struct wmlrc_face *face = wmlrc_face_from_photo(matcher, path, &error);
    assert_non_null(face);
    return face;
}

static struct wmlrc_look *enrol_and_free(struct wmlrc_face **faces, size_t count)
{
    struct wmlrc_look *look = wmlrc_look_enrol(faces, count, &error);
    for (size_t i = 0; i < count; i++)
        wmlrc_face_free(faces[i]);
    return look;
}

/* Of s01, but for the last `strangers` photos. */
static struct wmlrc_look *enrol(struct wmlrc_matcher *matcher, int strangers)
{
    struct wmlrc_face *faces[ENROLLED];
    for (int i = 0; i < ENROLLED; i++)
        faces[i] = face_of(matcher,
                           need_face("gt/s%02d/%02d.jpg", i < ENROLLED - strangers ? 1 : 3, i + 1));
    return enrol_and_free(faces, ENROLLED);
}

static struct wmlrc_score score_and_free(struct wmlrc_look *look, struct wmlrc_face *face,
                                         enum wmlrc_security security)
{
    struct wmlrc_score score;
    assert_true(wmlrc_look_score(look, face, security, &score, &error));
    assert_true(score.matches == (score.value > score.threshold));
    wmlrc_face_free(face);
    return score;
}

static void a_look_matches_its_person_and_no_other(void **state)
{
    (void)state;
    struct wmlrc_matcher *matcher = open_matcher(WMLRC_NETWORK);
    struct wmlrc_look *look = enrol(matcher, 0);
    assert_non_null(look);
    const char *same = need_face("gt/s01/10.jpg"), *other = need_face("gt/s03/10.jpg");
    struct wmlrc_score bare = score_and_free(look, face_of(matcher, same), WMLRC_STANDARD);
    assert_true(bare.matches);
    assert_int_equal(bare.cover, WMLRC_BARE);
    assert_false(score_and_free(look, face_of(matcher, other), WMLRC_STANDARD).matches);
    assert_true(score_and_free(look, face_of(matcher, same), WMLRC_STRICT).threshold >
                bare.threshold);

    struct wmlrc_score masked = score_and_free(
        look, face_of(matcher, need_face("mfr2/AhmadAli/AhmadAli_0001.png")), WMLRC_STANDARD);
    assert_false(masked.matches);
    assert_int_equal(masked.cover, WMLRC_MASK);
    wmlrc_matcher_free(matcher);
    wmlrc_look_free(look);
}

static void a_padded_buffer_scores_as_its_photo_does(void **state)
{
    (void)state;
    struct wmlrc_matcher *matcher = open_matcher(WMLRC_NETWORK);
    struct wmlrc_look *look = enrol(matcher, 0);
    const char *path = need_face("gt/s01/10.jpg");
    struct image image;
    assert_true(image_load(path, IMAGE_FULL_SIZE, &image, &(struct error){0}));
    size_t row_bytes = (size_t)image.width * 3, stride = row_bytes + PADDING_BYTES;
    uint8_t *padded = allocate((size_t)image.height, stride);
    for (size_t row = 0; row < (size_t)image.height; row++)
        memcpy(padded + row * stride, image.pixels + row * row_bytes, row_bytes);

    struct wmlrc_face *face =
        wmlrc_face_from_rgb(matcher, padded, image.width, image.height, stride, &error);
    assert_non_null(face);
    float from_buffer = score_and_free(look, face, WMLRC_STANDARD).value;
    float from_photo = score_and_free(look, face_of(matcher, path), WMLRC_STANDARD).value;
    assert_float_equal(from_buffer, from_photo, 1e-6F);
    free(padded);
    image_free(&image);
    wmlrc_look_free(look);
    wmlrc_matcher_free(matcher);
}

static void enrolment_takes_bare_faces_of_one_person(void **state)
{
    (void)state;
    struct wmlrc_matcher *matcher = open_matcher(WMLRC_NETWORK);
    assert_null(enrol(matcher, 2));
    assert_contains(error.text, "more than one person");

    struct wmlrc_face *masked[WMLRC_FACES_MIN];
    for (size_t i = 0; i < WMLRC_FACES_MIN; i++)
        masked[i] = face_of(matcher, need_face("mfr2/AhmadAli/AhmadAli_0001.png"));
    assert_non_null(wmlrc_face_flaw(masked[0]));
    assert_null(enrol_and_free(masked, WMLRC_FACES_MIN));
    assert_contains(error.text, "the face is covered");
    wmlrc_matcher_free(matcher);
}

static void methods_do_not_mix(void **state)
{
    (void)state;
    struct wmlrc_matcher *network = open_matcher(WMLRC_NETWORK);
    struct wmlrc_matcher *pixels = open_matcher(WMLRC_PIXELS);
    struct wmlrc_look *look = enrol(network, 0);
    const char *path = need_face("gt/s01/01.jpg");
    struct wmlrc_face *faces[] = {face_of(pixels, path), face_of(network, path),
                                  face_of(network, path)};
    struct wmlrc_score score;
    assert_false(wmlrc_look_score(look, faces[0], WMLRC_STANDARD, &score, &error));
    assert_false(score.matches);
    assert_false(wmlrc_look_score(look, faces[1], (enum wmlrc_security)2, &score, &error));
    assert_null(enrol_and_free(faces, 3));
    assert_contains(error.text, "different methods");
    wmlrc_look_free(look);
    wmlrc_matcher_free(pixels);
    wmlrc_matcher_free(network);
}

static void bad_input_is_named(void **state)
{
    (void)state;
    static const uint8_t black[64 * 64 * 3];
    struct wmlrc_matcher *matcher = open_matcher(WMLRC_NETWORK);
    assert_null(wmlrc_matcher_open(WMLRC_NETWORK, scratch("nowhere"), &error));
    assert_contains(error.text, "nowhere");
    assert_null(wmlrc_matcher_open((enum wmlrc_method)2, NULL, NULL));
    assert_null(wmlrc_face_from_photo(matcher, scratch("two\nlines.jpg"), &error));
    assert_contains(error.text, "two\\x0alines.jpg");
    assert_null(wmlrc_face_from_rgb(matcher, black, 64, 64, 64 * 3, &error));
    assert_contains(error.text, "too dark");
    assert_null(wmlrc_face_from_rgb(matcher, black, 64, 64, 64, &error));
    assert_contains(error.text, "stride");
    assert_null(wmlrc_face_from_rgb(matcher, black, -1, 64, 64, &error));
    assert_null(wmlrc_face_from_rgb(matcher, black, 20000, 20000, 60000, &error));
    assert_contains(error.text, "past the limit");
    assert_null(wmlrc_look_enrol(NULL, 0, &error));
    assert_null(wmlrc_look_enrol(NULL, WMLRC_FACES_MAX + 1, &error));
    assert_contains(error.text, "at most 100");
    wmlrc_matcher_free(matcher);
}

static void only_the_public_names_are_exported(void **state)
{
    (void)state;
    void *library = dlopen("libwmlrc.so.0", RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
    assert_non_null(dlvsym(library, "wmlrc_look_score", "WMLRC_0"));
    assert_null(dlsym(library, "face_open"));
    assert_null(dlsym(library, "allocate"));
    dlclose(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_look_matches_its_person_and_no_other),
        cmocka_unit_test(a_padded_buffer_scores_as_its_photo_does),
        cmocka_unit_test(enrolment_takes_bare_faces_of_one_person),
        cmocka_unit_test(methods_do_not_mix),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(only_the_public_names_are_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
