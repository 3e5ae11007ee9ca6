#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "eval/list.h"
#include "tests/support/testing.h"

static int make_photos(void **state)
{
    (void)state;
    static const char *const folders[] = {"set", "set/p2", "set/p10", "set/.cache", "set/empty"};
    static const char *const files[] = {"set/p2/a b.jpg", "set/p10/1.PNG", "set/p10/notes.txt",
                                        "set/.cache/1.jpg", "set/stray.jpg"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        assert_int_equal(mkdir(scratch("%s", folders[i]), 0700), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_text(scratch("%s", files[i]), "x");
    return 0;
}

static void assert_is_the_set(const char *path)
{
    struct list list;
    struct error error;
    if (!list_load(path, &list, &error))
        fail_msg("%s", error.text);
    assert_int_equal(list.count, 2);
    assert_int_equal(list.people_count, 2);
    assert_string_equal(list.photos[0].name, "p2/a b.jpg");
    assert_string_equal(list.photos[1].path, scratch("set/p10/1.PNG"));
    assert_string_equal(list.people[list.photos[0].person_index], "p2");
    assert_int_equal(list_find_person(&list, "p10"), 1);
    assert_int_equal(list_find_person(&list, "p1"), list.people_count);
    list_free(&list);
}

static void assert_refused(const char *path, const char *reason)
{
    struct list list;
    struct error error;
    assert_false(list_load(path, &list, &error));
    assert_contains(error.text, path);
    assert_contains(error.text, reason);
}

static void a_list_reads_the_same_however_it_was_saved(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "p2\tp2/a b.jpg\np10\tp10/1.PNG\n",
        "\xef\xbb\xbfp2\tp2/a b.jpg\r\np10\tp10/1.PNG",
        "p2\tp2/a b.jpg\rp10\tp10/1.PNG\r",
        "# two people\nPerson\tPath\n\n p2 \t p2/a b.jpg \t\n\t\np10\tp10/1.PNG\n\n",
        "\"p2\"\t\"p2/a b.jpg\"\n\"p10\"\t\"p10/1.PNG\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        write_text(scratch("set/list.tsv"), spellings[i]);
        assert_is_the_set(scratch("set/list.tsv"));
    }
    static const uint16_t wide[] = u"\ufeffp2\tp2/a b.jpg\r\np10\tp10/1.PNG\r\n";
    write_file(scratch("set/list.tsv"), wide, sizeof wide - sizeof *wide);
    assert_is_the_set(scratch("set/list.tsv"));
}

static void a_folder_serves_as_a_list(void **state)
{
    (void)state;
    assert_is_the_set(scratch("set"));
    assert_refused(scratch("set/p2"), "no photos in sub-folders");
}

static void a_mistake_is_named_with_its_line(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"p10\tp10/1.PNG\r\n\r\np10,p10/1.PNG\r\n", "line 3: expected a person, one tab"},
        {"p10\tp10/1.PNG\textra\n", "line 1: expected"},
        {"\tp10/1.PNG\n", "line 1: expected"},
        {"\np10\tp10/2.png\n", "p10/2.png: No such file"},
        {"p10\tp10\n", "is not a photo file"},
        {"\n\n", "lists no photos"},
        {"\xff\xfe\x01", "is not text"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        write_text(scratch("set/list.tsv"), mistakes[i][0]);
        assert_refused(scratch("set/list.tsv"), mistakes[i][1]);
    }
    assert_refused(scratch("absent.tsv"), "No such file");
}

static void a_list_past_the_limits_is_refused(void **state)
{
    (void)state;
    FILE *file = fopen(scratch("set/long.tsv"), "we");
    assert_non_null(file);
    for (int i = 0; i <= LIST_PHOTOS_MAX; i++)
        fprintf(file, "%d\tstray.jpg\n", i);
    fclose(file);
    assert_refused(scratch("set/long.tsv"), "line 200001: more than the limit");
    assert_int_equal(truncate(scratch("set/long.tsv"), LIST_BYTES_MAX + 1), 0);
    assert_refused(scratch("set/long.tsv"), "larger than the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_folder_serves_as_a_list),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_list_past_the_limits_is_refused),
    };
    return cmocka_run_group_tests(tests, make_photos, NULL);
}
