/* Reading PAM stacks and simulating logins on them, against libpam itself. */
#include <security/pam_appl.h>
#include <stdio.h>

#include "cli/stack/review.h"
#include "cli/stack/simulation.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/testing.h"

#define PICK(random, words) ((words)[random_below(random, COUNT_OF(words))])
#define FACE(success) "auth [success=" success " auth_err=die conv_err=die default=ignore] "
#define DEBIAN                                                                                     \
    "auth [success=1 default=ignore] pam_unix.so\n"                                                \
    "auth requisite pam_deny.so\n"                                                                 \
    "auth required pam_permit.so\n"

enum { RANDOM_STACKS = 3000, NESTING_MAX = 2 };

static struct stack *load(const char *text, struct error *error)
{
    write_text(scratch("service"), text);
    return stack_load("service", scratch("."), error);
}

/* File N includes only file N + 1. */
static void write_random_file(struct random *random, int level)
{
    static const char *const types[] = {"auth", "auth", " \tAUTH", "-auth", "account", "# auth"};
    static const char *const gaps[] = {" ", "\t", " \\\n", " \\ \n  "};
    static const char *const ends[] = {"\n", " word\n", " [two words]\n", "# and \\\n", "\n\n"};
    static const char *const modules[] = {"pam_permit.so", "pam_permit.so", "pam_deny.so"};
    static const char *const controls[] = {"required",
                                           "Requisite",
                                           "sufficient",
                                           "optional",
                                           "[success=1 default=ignore]",
                                           "[default=2 success=ok]",
                                           "[success=done auth_err=die]",
                                           "[ success = 3 default=1 ]",
                                           "[default=reset]",
                                           "[default=ok]",
                                           "[default=done]",
                                           "[default=ignore default=die]",
                                           "[success=ok autherr=ignore]",
                                           "[success=0]",
                                           "sufficent"};
    remove(scratch("level%d", level)); /* ext4 would flush a file that is cut short */
    FILE *file = fopen(scratch("level%d", level), "w");
    assert_non_null(file);
    fputs("auth [default=ignore] pam_deny.so\n", file);
    for (int lines = 1 + random_below(random, 4); lines > 0; lines--) {
        if (level < NESTING_MAX && random_below(random, 4) == 0) {
            fprintf(file, "auth %s %s\n", random_below(random, 2) ? "include" : "substack",
                    scratch("level%d", level + 1));
            continue;
        }
        const char *type = PICK(random, types), *control = PICK(random, controls);
        const char *gap = *type == '#' ? " " : PICK(random, gaps), *module = PICK(random, modules);
        fprintf(file, "%s %s%s%s%s", type, control, gap, module, PICK(random, ends));
    }
    fclose(file);
}

static bool libpam_admits(const char *service)
{
    pam_handle_t *pam;
    assert_int_equal(
        pam_start_confdir(service, "someone", &(struct pam_conv){0}, scratch("."), &pam),
        PAM_SUCCESS);
    int result = pam_authenticate(pam, 0);
    pam_end(pam, result);
    return result == PAM_SUCCESS;
}

static void a_simulation_ends_as_libpam_does(void **state)
{
    (void)state;
    struct random random = {7};
    int admitted = 0;
    for (int i = 0; i < RANDOM_STACKS; i++) {
        for (int level = 0; level <= NESTING_MAX; level++)
            write_random_file(&random, level);
        struct stack *stack = stack_load("level0", scratch("."), &(struct error){0});
        assert_non_null(stack);
        bool expected = libpam_admits("level0");
        if (simulate(stack, (struct scenario){0}).admitted != expected)
            fail_msg("stack %d: libpam %s", i, expected ? "admits" : "refuses");
        admitted += expected;
        stack_free(stack);
    }
    assert_in_range(admitted, RANDOM_STACKS / 10, RANDOM_STACKS * 9 / 10);
}

static void each_way_to_get_the_line_wrong_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {FACE("1") "pam_wmlrc.so\n" DEBIAN, "a recognised face does not get in"},
        {FACE("2") "pam_wmlrc.so prompt=never\n" DEBIAN, "the right password is refused"},
        {FACE("2 maxtries=die") "pam_wmlrc.so\n" DEBIAN, "when face login is locked out"},
        {FACE("2 module_unknown=bad") "pam_wmlrc.so\n" DEBIAN, "once pam_wmlrc.so is removed"},
        {FACE("2 typo=die") "pam_wmlrc.so\n" DEBIAN, "the right password is refused"},
        {"auth [success=2 auth_err=2 default=ignore] pam_wmlrc.so\n" DEBIAN,
         "a failed face gets in"},
        {"auth [default=2] pam_wmlrc.so\n" DEBIAN, "anyone gets in"},
        {"auth sufficient /lib/security/pam_wmlrc.so\n" DEBIAN, "count as a wrong password"},
        {FACE("done") "pam_wmlrc.so\n" DEBIAN "auth required pam_oath.so\n", "skips pam_oath.so"},
        {FACE("done") "pam_wmlrc.so\nauth requisite pam_faillock.so preauth\n" DEBIAN,
         "that faillock has locked"},
        {"auth [success=2 default=ignore] pam_fprintd.so\n" FACE("2") "pam_wmlrc.so\n" DEBIAN,
         "the jump of pam_fprintd.so"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        struct stack *stack = load(cases[i][0], &error);
        assert_false(review_face(stack, &error));
        assert_contains(error.text, cases[i][1]);
        stack_free(stack);
    }
}

static void the_line_goes_where_it_breaks_no_jump(void **state)
{
    (void)state;
    static const struct {
        const char *stack, *success;
        unsigned above;
    } cases[] = {
        {"# comment\n" DEBIAN, "[success=2 ", 2},
        {"auth [success=2 default=ignore] pam_fprintd.so\n" DEBIAN, "[success=3 ", 1},
        {"auth required pam_unix.so\n", "[success=done ", 1},
        {"auth required pam_env.so\nauth required pam_unix.so\nauth required pam_oath.so\n",
         "[success=1 ", 2},
        {"auth required pam_env.so\n"
         "auth [default=1 ignore=ignore success=ok] pam_localuser.so\n"
         "auth sufficient pam_unix.so\nauth sufficient pam_sss.so\nauth required pam_deny.so\n",
         "[success=done ", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct stack *stack = load(cases[i].stack, &(struct error){0});
        struct place_for_line place;
        assert_true(review_find_place(stack, &place));
        assert_contains(place.line, cases[i].success);
        assert_int_equal(place.before->number, cases[i].above);
        stack_free(stack);
    }
}

static void a_broken_file_is_refused_with_its_cause(void **state)
{
    (void)state;
    struct error error;
    assert_null(load("auth include service\n", &error));
    assert_contains(error.text, "includes itself");
    assert_null(load("\nauth substack absent\n", &error));
    assert_contains(error.text, "service:2 includes absent, which is missing");
    assert_null(load("auth required \\\n# why\npam_deny.so\n", &error));
    assert_contains(error.text, "service:1 is continued by a blank line or a comment");
    assert_null(load("@include\n", &error));
    assert_contains(error.text, "not a regular file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_simulation_ends_as_libpam_does),
        cmocka_unit_test(each_way_to_get_the_line_wrong_is_named),
        cmocka_unit_test(the_line_goes_where_it_breaks_no_jump),
        cmocka_unit_test(a_broken_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
