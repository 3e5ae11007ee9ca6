/* The nod, in whole logins. `make nod-figures` measures the rates; these are one case of each. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/login.h"
#include "tests/support/rig.h"

static struct login login;

static void configure(const char *more)
{
    rig_configure(path_of("timeout = 60; %s", *more ? more : "nod = true;"), NULL);
}

/* The arguments are tools/render's, as a shell reads them in the folder that holds the faces. */
static void film_rendered(const char *arguments)
{
    static int count;
    const char *folder = scratch("rendered-%d", count++);
    need_networks();
    need_face("../clips/p04");
    /* NOLINTNEXTLINE(cert-env33-c): the shell expands the names of frames. */
    assert_int_equal(system(path_of("cd '%s' && mkdir '%s' && '%s/tools/render' -o '%s' %s",
                                    need_face("."), folder, build_folder(), folder, arguments)),
                     0);
    film_folder(folder);
}

static void enrol_on_camera(const char *arguments, const char *matcher)
{
    configure("");
    film_rendered(arguments);
    const char *folder = scratch("rig/camera");
    if (wmlrc("add", me(), "--matcher", matcher, "--from", folder) != 0)
        fail_msg("%s", said);
}

static int press_enter(void)
{
    assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
    login = (struct login){0};
    return log_in(&login);
}

static void assert_admits(const char *arguments)
{
    film_rendered(arguments);
    if (press_enter() != PAM_SUCCESS)
        fail_msg("%s: %s", arguments, login.shown);
}

static void assert_refuses(const char *arguments, const char *words)
{
    film_rendered(arguments);
    if (press_enter() != PAM_AUTH_ERR || !strstr(login.shown, words))
        fail_msg("%s: not refused with '%s': %s", arguments, words, login.shown);
}

static void a_real_head_gets_in_bare_masked_and_dim(void **state)
{
    (void)state;
    enrol_on_camera("as-is ../clips/p03/enrol/00[0-5].jpg", "network");
    assert_admits("as-is ../clips/p03/live-1/*");
    assert_contains(login.shown, "Enter and nod");
    assert_admits("-c mask as-is ../clips/p03/live-1/*");
    assert_admits("-d as-is ../clips/p03/live-1/*");
    assert_refuses("as-is ../clips/p08/live-1/*", "not recognised");
}

static void a_waved_screen_may_not_cut_even_between_like_stills(void **state)
{
    (void)state;
    enrol_on_camera("as-is gt/s06/0[1-5].jpg", "network");
    assert_refuses("-s 3023 cuts gt/s06/09.jpg gt/s06/1[0-3].jpg", "nod, or turn");
}

static void any_camera_sees_a_nod(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is gt/s01/0[1-5].jpg", "network");
    assert_admits("-g -r 60 nod gt/s01/06.jpg");
    assert_admits("-g -r 10 -b nod gt/s01/06.jpg");
    assert_admits("-g -r 10 -q 1 nod gt/s01/06.jpg");
    assert_admits("-g -r 10 -q 2 nod gt/s01/06.jpg");
    assert_admits("-g -r 10 -q 3 nod gt/s01/06.jpg");
}

static void the_pixel_matcher_needs_the_nod_too(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is orl/s22/[1-5].pgm", "pixels");
    assert_admits("-g -r 10 nod orl/s22/6.pgm");
    assert_refuses("-g -r 3 cuts orl/s22/6.pgm", "nod, or turn");
}

/* In grey, where the photo check cannot help. */
static void a_photo_is_told_to_nod_whoever_it_shows(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is gt/s01/0[1-5].jpg", "network");
    assert_refuses("-g -r 10 -s 1 flat gt/s03/06.jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 2 rolled gt/s01/06.jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 3 -c mask folded gt/s01/06.jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 4 holes gt/s01/06.jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 1 cuts gt/s01/0[6-9].jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 2 cuts gt/s01/0[6-9].jpg", "nod, or turn");
    assert_refuses("-g as-is gt/s01/*.jpg", "nod, or turn");
    assert_refuses("-g -r 10 -s 1 flat gt/s01/06.jpg", "nod, or turn");
    configure("nod = false;");
    assert_int_equal(press_enter(), PAM_SUCCESS);
}

static void blur_and_foreshortening_are_not_taken_for_depth(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is gt/s36/0[1-5].jpg", "network");
    assert_refuses("-s 5202 -g rolled gt/s36/06.jpg", "nod, or turn");
    enrol_on_camera("-g as-is gt/s37/0[1-5].jpg", "network");
    assert_refuses("-s 5375 -g flexed gt/s37/06.jpg", "nod, or turn");
}

static void a_photo_cannot_borrow_a_nod(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is gt/s01/0[1-5].jpg", "network");
    assert_refuses("-g beside gt/s01/06.jpg ../clips/p04/live-4/*", "Face login:");
    assert_refuses("-g -s 1 swapped gt/s01/06.jpg ../clips/p03/live-1/*", "Face login:");
    assert_refuses("-g -s 2 slid gt/s01/06.jpg ../clips/p03/live-1/*", "Face login:");
}

static void a_far_owner_is_asked_to_come_closer(void **state)
{
    (void)state;
    enrol_on_camera("as-is gt/s01/0[1-5].jpg", "network");
    assert_refuses("as-is ../cases/far-owner/*", "come closer");
    configure("nod = false;");
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
    assert_contains(login.shown, "come closer");
}

static void the_test_command_shows_the_nod_build(void **state)
{
    (void)state;
    enrol_on_camera("-g as-is gt/s01/0[1-5].jpg", "network");
    film_rendered("-g -r 10 nod gt/s01/06.jpg");
    assert_int_equal(wmlrc("test", me()), 0);
    assert_contains(said, "Frame 1: bare, nod 0%");
    assert_contains(said, "nod 100%");
}

static void enrolment_ends_with_a_practice_nod(void **state)
{
    (void)state;
    configure("");
    film_rendered("-g -r 10 nod gt/s01/06.jpg");
    assert_int_equal(wmlrc("add", me(), "--label", "one"), 0);
    assert_contains(said, "the nod was seen");
    film_gt("s01", 1, 10);
    assert_int_equal(wmlrc("add", me(), "--label", "one"), 0);
    assert_contains(said, "no nod was seen");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_real_head_gets_in_bare_masked_and_dim),
        rig_test(a_waved_screen_may_not_cut_even_between_like_stills),
        rig_test(any_camera_sees_a_nod),
        rig_test(the_pixel_matcher_needs_the_nod_too),
        rig_test(a_photo_is_told_to_nod_whoever_it_shows),
        rig_test(blur_and_foreshortening_are_not_taken_for_depth),
        rig_test(a_photo_cannot_borrow_a_nod),
        rig_test(a_far_owner_is_asked_to_come_closer),
        rig_test(the_test_command_shows_the_nod_build),
        rig_test(enrolment_ends_with_a_practice_nod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
