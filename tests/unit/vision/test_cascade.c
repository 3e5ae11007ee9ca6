#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "tests/support/testing.h"
#include "vision/cascade/cascade.h"
#include "vision/cascade/group.h"
#include "vision/cascade/locator.h"
#include "vision/image/codec.h"

static struct image orl_photo(const char *name)
{
    struct image photo;
    struct error error;
    assert_true(image_load(need_face("orl/%s.pgm", name), IMAGE_FULL_SIZE, &photo, &error));
    return photo;
}

/* From OpenCV 4.10's detectMultiScale2(photo, 1.1, 3). It can miss the bottom row of windows, when
 * it shares the rows among threads, as with s10/2. */
static void finds_what_opencv_finds(void **state)
{
    (void)state;
    static const struct {
        const char *cascade, *photo;
        struct detection face;
    } cases[] = {
        {CASCADE_FRONTAL, "s5/1", {1, 32, 66, 66, 8}},
        {CASCADE_FRONTAL, "s6/3", {9, 28, 74, 74, 38}},
        {CASCADE_FRONTAL, "s22/7", {7, 17, 80, 80, 15}},
        {CASCADE_FRONTAL, "s40/9", {0}},
        {CASCADE_IMPROVED, "s5/1", {6, 45, 52, 52, 29}},
        {CASCADE_IMPROVED, "s10/2", {17, 49, 57, 57, 30}},
        {CASCADE_IMPROVED, "s40/9", {5, 39, 54, 54, 24}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        struct image photo = orl_photo(cases[i].photo);
        struct cascade *cascade = cascade_load(cases[i].cascade, &error);
        struct detection *faces;
        size_t count = cascade_detect(cascade, &photo, (struct cascade_search){0, 4}, &faces);
        assert_int_equal(count, cases[i].face.votes > 0);
        if (count > 0) {
            struct detection wanted = cases[i].face;
            assert_true(faces->x == wanted.x && faces->width == wanted.width);
            assert_in_range(faces->y, wanted.y, wanted.y + 1);
            assert_in_range(faces->votes, wanted.votes, wanted.votes + 1);
        }
        free(faces);
        cascade_free(cascade);
        image_free(&photo);
    }
}

static void windows_merge_and_weak_ones_give_way(void **state)
{
    (void)state;
    struct detection windows[] = {{100, 100, 50, 50, 0}, {300, 10, 50, 50, 0},
                                  {112, 100, 50, 50, 0}, {110, 110, 24, 24, 0},
                                  {106, 100, 50, 50, 0}, {111, 110, 24, 24, 0}};
    assert_int_equal(windows_group(windows, COUNT_OF(windows), 2), 1);
    assert_memory_equal(windows, (&(struct detection){106, 100, 50, 50, 3}), sizeof *windows);
}

static void a_face_is_located_at_any_size(void **state)
{
    (void)state;
    struct image photo = orl_photo("s6/3");
    struct error error;
    struct locator *locator = locator_open(&error);
    struct pose original, pose;
    assert_true(locator_find(locator, &photo, &original));
    static const int quarters[] = {2, 8, 60};
    for (size_t i = 0; i < COUNT_OF(quarters); i++) {
        float scale = (float)quarters[i] / 4;
        struct image scaled =
            image_resize(&photo, photo.width * quarters[i] / 4, photo.height * quarters[i] / 4);
        assert_true(locator_find(locator, &scaled, &pose));
        assert_true(cabsf(pose.centre / scale - original.centre) < 0.15F * cabsf(original.axis));
        assert_true(cabsf(pose.axis / scale / original.axis - 1) < 0.15F);
        image_free(&scaled);
    }
    locator_close(locator);
    image_free(&photo);
}

static void blank_pictures_of_any_shape_have_no_face(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {23, 24}, {24, 24}, {1, 9000}, {9000, 3}, {640, 480}};
    struct error error;
    struct locator *locator = locator_open(&error);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct image blank = image_new(sizes[i][0], sizes[i][1], 1);
        struct pose pose;
        assert_false(locator_find(locator, &blank, &pose));
        image_free(&blank);
    }
    locator_close(locator);
}

static void a_damaged_cascade_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const edits[][3] = {
        {">LBP<", ">HOG<", "not an LBP cascade"},
        {"<width>24", "<width>12", "damaged"},
        {"0 -1 46 -67130709", "0 -1 999 -6713070", "damaged"},
        {"0 -1 46 -67130709", "0 -1 46 1 2 3 4 5", "deeper than stumps"},
        {"-0.7520892024040222", "nan                ", "damaged"},
        {"</stages>", "</stagez>", "mismatched tag"},
    };
    struct error error;
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        size_t size;
        char *xml = file_load(CASCADE_FRONTAL, 1 << 20, &size, &error);
        memmove(strstr(xml, edits[i][0]), edits[i][1], strlen(edits[i][1]));
        write_file(scratch("edited.xml"), xml, size);
        assert_null(cascade_load(scratch("edited.xml"), &error));
        assert_contains(error.text, edits[i][2]);
        assert_contains(error.text, "edited.xml");
        free(xml);
    }
    assert_null(cascade_load(scratch("absent.xml"), &error));
    assert_contains(error.text, "opencv-data");
}

/* A program that uses the library may have set its user's locale. */
static void a_cascade_is_read_where_numbers_have_a_decimal_comma(void **state)
{
    (void)state;
    write_text(scratch("charmap"), "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    write_text(scratch("numeric"), "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                                   "grouping -1\nEND LC_NUMERIC\n");
    /* NOLINTNEXTLINE(cert-env33-c): its status only says that the other categories are missing. */
    assert_int_not_equal(
        system(path_of("cd '%s' && localedef --quiet -c -f ./charmap -i ./numeric ./comma",
                       scratch("."))),
        -1);
    setenv("LOCPATH", scratch("."), true);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    struct error error;
    struct cascade *cascade = cascade_load(CASCADE_FRONTAL, &error);
    setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    assert_non_null(cascade);
    cascade_free(cascade);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_what_opencv_finds),
        cmocka_unit_test(windows_merge_and_weak_ones_give_way),
        cmocka_unit_test(a_face_is_located_at_any_size),
        cmocka_unit_test(blank_pictures_of_any_shape_have_no_face),
        cmocka_unit_test(a_damaged_cascade_is_refused_with_the_cause),
        cmocka_unit_test(a_cascade_is_read_where_numbers_have_a_decimal_comma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
