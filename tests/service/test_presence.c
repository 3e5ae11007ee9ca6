/* Who counts as being at the desk. `make check-systemd` tries the same against a real logind. */
#include "enrolld/presence.h"
#include "tests/support/testing.h"

enum { ALICE = 1000, BOB = 1001, WEB_SERVER = 33 };

#define WITH_LOGIND(...) presence_suffices((struct presence){.logind = true, __VA_ARGS__}, ALICE)

static void a_session_counts_only_while_it_is_at_the_desk(void **state)
{
    (void)state;
    assert_true(WITH_LOGIND(.caller = ALICE, .in_session = true, .session_at_desk = true));
    assert_true(WITH_LOGIND(.caller = BOB, .in_session = true, .session_at_desk = true));
    assert_false(WITH_LOGIND(.caller = ALICE, .in_session = true, .owns_desk = true));
    assert_false(WITH_LOGIND(.caller = 0, .in_session = true));
}

static void a_terminal_counts_unless_its_user_is_also_remote(void **state)
{
    (void)state;
    assert_true(WITH_LOGIND(.caller = ALICE, .owns_desk = true));
    assert_false(WITH_LOGIND(.caller = ALICE, .owns_desk = true, .owns_remote = true));
    assert_false(WITH_LOGIND(.caller = ALICE));
}

static void a_greeter_counts_and_a_web_server_does_not(void **state)
{
    (void)state;
    assert_true(WITH_LOGIND(.caller = 0));
    assert_false(WITH_LOGIND(.caller = WEB_SERVER));
    assert_false(WITH_LOGIND(.caller = 0, .unknown = true));
}

static void without_logind_only_root_and_the_account_itself_count(void **state)
{
    (void)state;
    assert_true(presence_suffices((struct presence){.caller = 0}, ALICE));
    assert_true(presence_suffices((struct presence){.caller = ALICE}, ALICE));
    assert_false(presence_suffices((struct presence){.caller = WEB_SERVER}, ALICE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_counts_only_while_it_is_at_the_desk),
        cmocka_unit_test(a_terminal_counts_unless_its_user_is_also_remote),
        cmocka_unit_test(a_greeter_counts_and_a_web_server_does_not),
        cmocka_unit_test(without_logind_only_root_and_the_account_itself_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
