#include <string.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/settings/settings.h"
#include "tests/support/testing.h"

static struct settings settings;
static struct error error;

static bool load(const char *text)
{
    write_text(scratch("wmlrc.conf"), text);
    assert_int_equal(chmod(scratch("wmlrc.conf"), 0644), 0);
    return settings_load(scratch("wmlrc.conf"), &settings, &error);
}

static void an_empty_file_gives_the_safe_defaults(void **state)
{
    (void)state;
    assert_true(load(""));
    assert_string_equal(settings.socket, "/run/wmlrc/socket");
    assert_string_equal(settings.models, "/var/lib/wmlrc");
    assert_string_equal(settings.camera.device, "");
    assert_true(settings.timeout == 4 && settings.policy.level == LEVEL_STANDARD);
    assert_true(settings.policy.nod && settings.policy.refuse_photos && settings.refuse.remote &&
                settings.refuse.locked_accounts);
}

static void every_setting_is_read_as_people_write_it(void **state)
{
    (void)state;
    assert_true(
        load("\xef\xbb\xbf# saved on Windows\r\n\r\nsocket = \"/s\"\r\nmodels: \"m\";\r\n"
             "networks = \"/n\"; security = \"strict\"; timeout = 7;\r\n"
             "camera = { device = \"/dev/video2\"; rotate = 270; };\r\n"
             "mask = { allow = FALSE; }; sunglasses = { threshold = 0.75; }; bare = { };\r\n"
             "refuse = { photos = false; remote = false; locked_accounts = false; }\r\n"
             "# and no newline at the end"));
    assert_string_equal(settings.socket, "/s");
    assert_string_equal(settings.models, scratch("m"));
    assert_string_equal(settings.networks, "/n");
    assert_string_equal(settings.camera.device, "/dev/video2");
    assert_true(settings.timeout == 7 && settings.camera.turns == 3);
    assert_true(!settings.policy.covers[COVER_MASK].allow &&
                settings.policy.covers[COVER_BARE].allow);
    assert_false(settings.policy.refuse_photos || settings.refuse.remote ||
                 settings.refuse.locked_accounts);
    assert_true(policy_threshold(&settings.policy, MATCHER_NETWORK, COVER_SUNGLASSES) == 0.75F);
    assert_true(policy_threshold(&settings.policy, MATCHER_NETWORK, COVER_BARE) >
                match_threshold(MATCHER_NETWORK, LEVEL_STANDARD, COVER_BARE));
}

static void a_comment_ends_wherever_an_editor_ends_its_line(void **state)
{
    (void)state;
    static const char *const ends[] = {"\n", "\r\n",     "\r",     "\v",
                                       "\f", "\xc2\x85", "\u2028", "\u2029"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        assert_true(load(path_of("# mine%ssecurity = \"strict\";%s// too%snod = false;", ends[i],
                                 ends[i], ends[i])));
        assert_true(settings.policy.level == LEVEL_STRICT && !settings.policy.nod);
        assert_false(load(path_of("%stimeuot = 4;", ends[i])));
        assert_contains(error.text, "line 2");
    }
}

static void a_service_gets_its_first_entry_on_top_of_the_general_settings(void **state)
{
    (void)state;
    static const struct {
        const char *service;
        double timeout;
    } cases[] = {{"sudo", 1}, {"SUDO-i", 1}, {"su", 2}, {"su-l", 3}, {"sudoers", 9}, {"", 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(load(
            "services = ( { names = [\"sudo\"]; timeout = 1; security = \"strict\"; },"
            "{ names = [\"su\", \"sudo\"]; timeout = 2; }, { names = [\"su-l\"]; timeout = 3; } );"
            "timeout = 9; nod = false; bare = { threshold = 0.45; }; mask = { threshold = 0.9; "
            "};"));
        settings_apply_service(&settings, cases[i].service);
        assert_true(settings.timeout == cases[i].timeout && !settings.policy.nod);
        float strict = match_threshold(MATCHER_NETWORK, LEVEL_STRICT, COVER_BARE);
        assert_true(policy_threshold(&settings.policy, MATCHER_NETWORK, COVER_BARE) ==
                    (cases[i].timeout == 1 ? strict : 0.45F));
        assert_true(policy_threshold(&settings.policy, MATCHER_NETWORK, COVER_MASK) == 0.9F);
    }
}

static void a_mistake_is_named_with_its_line(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"\ntimeuot = 4;", "line 2: there is no setting timeuot"},
        {"camera = { devcie = \"auto\"; };", "no setting camera.devcie"},
        {"mask = { treshold = 0.6; };", "no setting mask.treshold"},
        {"timeout = 0;", "timeout must be a number from 0.5 to 120"},
        {"timeout = 1e999;", "timeout must be a number"},
        {"timeout = \"4\";", "timeout must be a number"},
        {"mask = { threshold = 0.1; };", "mask.threshold must be a number from 0."},
        {"security = \"lax\";", "security must be \"standard\" or \"strict\""},
        {"camera = { rotate = 45; };", "camera.rotate must be"},
        {"camera = \"auto\";", "camera must be a group"},
        {"refuse = { photos = \"no\"; };", "refuse.photos must be true or false"},
        {"models = \"\";", "models must be a path"},
        {"timeout = 4; timeout = 5;", "duplicate"},
        {"groups = \"staff\";", "groups must be names in quotes"},
        {"\nsecurity =\u00a0\u201cstrict\u201d;",
         "line 2: syntax error; is there a no-break space"},
        {"services = { };", "services must be a list"},
        {"services = ( { nod = false; } );", "must be given names"},
        {"services = ( { names = [\"a\"]; models = \"m\"; } );", "a service cannot set models"},
        {"services = ( { names = [\"a\"]; mask = { threshold = 0.1; }; } );",
         "mask.threshold must be"},
        {"\n\ncamera = {", "line 4: syntax error"},
        {"@include \"/etc/passwd\"\n", "line 1: @include is not allowed"},
        {"# x\r \t@include \"/dev/null\"", "line 2: @include is not allowed"},
        {"/* mine\nsecurity = \"strict\";", "never closed"},
        {"timeout = 4; \"\nnod = true;", "never closed"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_false(load(mistakes[i][0]));
        assert_contains(error.text, mistakes[i][1]);
        assert_contains(error.text, "wmlrc.conf");
    }
}

static void a_file_that_cannot_be_trusted_or_read_is_refused(void **state)
{
    (void)state;
    assert_true(load(""));
    assert_int_equal(chmod(scratch("wmlrc.conf"), 0666), 0);
    assert_false(settings_load(scratch("wmlrc.conf"), &settings, &error));
    assert_contains(error.text, "another user could change it");
    assert_false(settings_load(scratch("absent"), &settings, &error));
    assert_false(settings_load(scratch("."), &settings, &error));

    static char huge[100 * 1000];
    memset(huge, ' ', sizeof huge - 1);
    assert_false(load(huge));
    assert_contains(error.text, "larger than");
    write_file(scratch("wmlrc.conf"), "\xff\xfet\0i\0", 6);
    assert_false(settings_load(scratch("wmlrc.conf"), &settings, &error));
    assert_contains(error.text, "UTF-8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_file_gives_the_safe_defaults),
        cmocka_unit_test(every_setting_is_read_as_people_write_it),
        cmocka_unit_test(a_comment_ends_wherever_an_editor_ends_its_line),
        cmocka_unit_test(a_service_gets_its_first_entry_on_top_of_the_general_settings),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_file_that_cannot_be_trusted_or_read_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
