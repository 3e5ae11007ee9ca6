/* The file of `wmlrc export`, on made-up numbers. */
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "core/archive.h"
#include "tests/support/testing.h"

static struct model models[2], loaded;
static struct error error;
static char *bytes;
static size_t size;

/* tests/data/format-1.archive holds these two, the second paused. */
static int make_models(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 2; i++) {
        models[i] = (struct model){.uid = 1000 + i, .user = {(char)('a' + i)}, .look_count = 1};
        models[i].looks[0] = (struct look){.label = "look",
                                           .camera = "camera",
                                           .mode = {1, 640, 480},
                                           .spectrum = SPECTRUM_COLOUR,
                                           .sample_count = 2,
                                           .masked_count = i,
                                           .samples = {{1, 2, 3}, {4, 5, 6}},
                                           .masked = {{(float)i}}};
    }
    return 0;
}

static void write_archive(void)
{
    free(bytes);
    struct archive archive = {.file = open_memstream(&bytes, &size)};
    archive_start(&archive);
    archive_add(&archive, &models[0], false);
    archive_add(&archive, &models[1], true);
    assert_true(archive_finish(&archive, &error));
    fclose(archive.file);
}

/* With `compare`, what is read must be the two models. */
static bool reads_whole(void *from, size_t length, bool compare)
{
    memset(&loaded, 0, compare ? sizeof loaded : 0);
    struct archive archive = {.file = fmemopen(from, length, "r")};
    bool paused, valid = archive_open(&archive, &error);
    for (size_t i = 0; valid && (valid = archive_next(&archive, &loaded, &paused, &error)); i++) {
        if (loaded.look_count == 0)
            break;
        if (compare) {
            assert_int_equal(paused, i);
            assert_memory_equal(&loaded, &models[i], sizeof loaded);
        }
    }
    fclose(archive.file);
    return valid && archive.count == 2;
}

static void models_come_back_whole_in_every_released_format(void **state)
{
    (void)state;
    size_t length;
    void *kept = file_load("tests/data/format-1.archive", SIZE_MAX, &length, &error);
    assert_true(kept && reads_whole(kept, length, true));
    free(kept);
    write_archive();
    assert_true(reads_whole(bytes, size, true));
}

static void every_cut_flipped_bit_and_added_byte_is_noticed(void **state)
{
    (void)state;
    write_archive();
    for (size_t cut = 1; cut < size; cut++)
        assert_false(reads_whole(bytes, cut, false));
    assert_false(reads_whole(bytes, size + 1, false));
    uint8_t *raw = (uint8_t *)bytes;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        raw[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(reads_whole(bytes, size, false));
        raw[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

static void a_label_that_enrolment_would_refuse_is_refused(void **state)
{
    (void)state;
    strcpy(models[1].looks[0].label, "\033[2J");
    write_archive();
    assert_false(reads_whole(bytes, size, false));
    assert_contains(error.text, "entry 2");
    models[1].looks[0] = models[1].looks[1] = models[0].looks[0];
    models[1].look_count = 2;
    write_archive();
    assert_false(reads_whole(bytes, size, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(models_come_back_whole_in_every_released_format, make_models),
        cmocka_unit_test_setup(every_cut_flipped_bit_and_added_byte_is_noticed, make_models),
        cmocka_unit_test_setup(a_label_that_enrolment_would_refuse_is_refused, make_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
