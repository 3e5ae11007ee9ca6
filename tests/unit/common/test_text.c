#include <jansson.h>
#include <string.h>

#include "common/base/random.h"
#include "common/base/text.h"
#include "tests/support/testing.h"

static void names_in_any_script_pass_unchanged(void **state)
{
    (void)state;
    const char *name = "CORP\\Zoë 山田 😷 a@b";
    assert_true(text_is_plain(name));
    assert_string_equal(printable(name).text, name);
}

static void whatever_could_steer_a_terminal_or_split_a_line_is_escaped(void **state)
{
    (void)state;
    assert_string_equal(printable("a\nb\033[2J").text, "a\\x0ab\\x1b[2J");
    assert_string_equal(printable("\xc2\x9b").text, "\\xc2\\x9b");
    assert_string_equal(printable("\xc0\x8a").text, "\\xc0\\x8a");
    assert_string_equal(printable((char[]){'\xe2', '\x80', '\xae', 0}).text, "\\xe2\\x80\\xae");
    assert_string_equal(printable("\xe2\x82").text, "\\xe2\\x82");
}

static void any_bytes_come_out_as_one_line_of_valid_utf8(void **state)
{
    (void)state;
    struct random random = {7};
    for (int round = 0; round < 2000; round++) {
        char text[1500] = "";
        for (int i = random_below(&random, sizeof text - 1); i >= 0; i--)
            text[i] = (char)(1 + random_below(&random, 255));
        struct printable result = printable(text);
        json_t *string = json_string(result.text);
        assert_non_null(string);
        json_decref(string);
        assert_null(strpbrk(result.text, "\n\r\033\a\b"));
        assert_true(text_is_plain(result.text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_in_any_script_pass_unchanged),
        cmocka_unit_test(whatever_could_steer_a_terminal_or_split_a_line_is_escaped),
        cmocka_unit_test(any_bytes_come_out_as_one_line_of_valid_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
