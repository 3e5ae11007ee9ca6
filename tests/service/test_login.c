/* Whole logins: libpam, the module, the service, the worker, the networks and real faces. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "eval/paint.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"

static struct login login;

static int press_enter(void)
{
    login = (struct login){0};
    return log_in(&login);
}

static int press_enter_afresh(void)
{
    assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
    return press_enter();
}

/* Adds the picture to the camera's frames, and frees it. */
static void film_image(struct image image)
{
    static int count;
    const char *path = scratch("frame-%d.png", count++);
    assert_true(image_save_png(path, &image, &(struct error){0}));
    film_add(path);
    image_free(&image);
}

static struct image gt_photo(const char *person, int number)
{
    struct image image;
    assert_true(image_load(need_face("gt/%s/%02d.jpg", person, number), IMAGE_FULL_SIZE, &image,
                           &(struct error){0}));
    return image;
}

/* One grey level, or with -1 noise. */
static struct image blank(int level)
{
    static struct random random = {5};
    struct image image = image_new(320, 240, 3);
    for (int i = 0; i < 320 * 240 * 3; i++)
        image.pixels[i] = (uint8_t)(level < 0 ? random_below(&random, 256) : level);
    return image;
}

static void the_enrolled_person_gets_in_and_nobody_else(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    glob_t people;
    assert_int_equal(glob(need_face("gt/s*"), 0, NULL, &people), 0);
    assert_true(people.gl_pathc >= 24);
    for (size_t i = 0; i < people.gl_pathc; i++) {
        const char *person = strrchr(people.gl_pathv[i], '/') + 1;
        bool enrolled = strcmp(person, "s01") == 0;
        film_gt(person, 6, 10);
        assert_int_equal(press_enter_afresh(), enrolled ? PAM_SUCCESS : PAM_AUTH_ERR);
        if (!enrolled)
            assert_contains(login.shown, "Face login: not recognised");
    }
    globfree(&people);
    assert_contains(rig_log(), "attempt outcome=recognised camera=on cover=bare time=");
    assert_contains(rig_log(), path_of("user=\"%s\" service=\"locker\"", me()));
}

static void frames_without_a_face_never_succeed_and_cost_nothing(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    const int levels[] = {0, 255, 128, -1, 0, 255, 128};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        film_clear();
        for (int frame = 0; frame < 5; frame++)
            film_image(blank(levels[i]));
        assert_int_equal(press_enter(), PAM_AUTH_ERR);
        assert_contains(login.shown, levels[i] == 0 ? "too dark" : "no face");
    }
    assert_int_equal(failures_of(me()), 0);
}

static void film_covered(const char *person, bool mask, bool sunglasses)
{
    struct face_finder *finder =
        face_open(MATCHER_NETWORK, need_networks(), false, &(struct error){0});
    struct random random = {1};
    film_clear();
    for (int number = 6; number <= 12; number++) {
        struct image image = gt_photo(person, number);
        struct affine pose;
        assert_true(face_pose(finder, &image, &pose));
        paint_cover(&image, pose, mask ? COVER_MASK : COVER_BARE, &random);
        paint_cover(&image, pose, sunglasses ? COVER_SUNGLASSES : COVER_BARE, &random);
        film_image(image);
    }
    face_close(finder);
}

static void a_mask_or_sunglasses_do_but_not_both(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_covered("s01", false, true);
    assert_int_equal(press_enter(), PAM_SUCCESS);
    assert_contains(rig_log(), "outcome=recognised camera=on cover=sunglasses");
    film_covered("s01", true, true);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
    assert_contains(login.shown, "mask and sunglasses");
    film_covered("s03", true, false);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
    film_covered("s01", true, false);
    assert_int_equal(press_enter(), PAM_SUCCESS);
    assert_contains(rig_log(), "outcome=recognised camera=on cover=mask");

    rig_configure("timeout = 30; mask = { allow = false; };", NULL);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
    assert_contains(login.shown, "a mask is not allowed");
    rig_configure("timeout = 30; mask = { threshold = 0.99; };", NULL);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
}

static void a_waking_strobing_turned_camera_still_admits(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    for (int turns = 0; turns < 4; turns++) {
        film_clear();
        write_text(scratch("torn.jpg"), "\xff\xd8\xff");
        film_add(scratch("torn.jpg"));
        for (int number = 6; number < 9; number++) {
            struct image upright = gt_photo("s01", number);
            film_image(blank(0));
            film_image(image_turn(&upright, turns));
            image_free(&upright);
        }
        assert_int_equal(press_enter(), PAM_SUCCESS);
    }
    rig_configure("timeout = 30; camera = { device = \"camera\"; rotate = 90; };", NULL);
    assert_int_equal(press_enter(), PAM_SUCCESS);
    rig_configure("timeout = 30; camera = { device = \"camera\"; rotate = 270; };", NULL);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
}

/* How many of a nuaa person's clips of that kind log in; `clips` counts them all. */
static int clips_admitted(const char *person, const char *kind, int *clips)
{
    glob_t found = {0};
    int admitted = 0;
    glob(path_of("%s/%s-*", person, kind), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++, ++*clips) {
        film_folder(found.gl_pathv[i]);
        admitted += press_enter_afresh() == PAM_SUCCESS;
    }
    globfree(&found);
    return admitted;
}

static void live_clips_get_in_and_prints_do_not(void **state)
{
    (void)state;
    need_networks();
    glob_t people;
    assert_int_equal(glob(need_face("nuaa/0*"), 0, NULL, &people), 0);
    int live = 0, live_in = 0, prints = 0, prints_in = 0, unchecked = 0, unchecked_in = 0;
    for (size_t i = 0; i < people.gl_pathc; i++) {
        const char *person = people.gl_pathv[i];
        film_folder(path_of("%s/enrol", person));
        rig_configure("timeout = 30;", NULL);
        if (wmlrc("add", "--label", "only", "--from", path_of("%s/enrol", person)) != 0)
            fail_msg("%s", said);
        live_in += clips_admitted(person, "live", &live);
        prints_in += clips_admitted(person, "print", &prints);
        rig_configure("timeout = 30;", "photos = false; remote = false; locked_accounts = false;");
        unchecked_in += clips_admitted(person, "print", &unchecked);
    }
    globfree(&people);
    print_message("live %d of %d, prints %d of %d, or %d without the check\n", live_in, live,
                  prints_in, prints, unchecked_in);
    assert_true(live >= 9 && live_in >= live - 1);
    assert_true(prints >= 12 && prints_in == 0 && unchecked_in > 0);
    assert_contains(rig_log(), "outcome=photo");
}

static void grey_frames_do_not_turn_the_photo_check_off(void **state)
{
    (void)state;
    film_gt("s01", 1, 3);
    enrol_gt(me(), "s01");
    film_clear();
    for (int number = 6; number < 9; number++) {
        struct image colour = gt_photo("s01", number);
        film_image(image_convert(&colour, 1));
        image_free(&colour);
    }
    wmlrc("test");
    assert_contains(said, "photo check");

    enrol_gt(me(), "s01"); /* now on a camera that is grey */
    assert_contains(said, "the camera delivers no colour");
    assert_int_equal(press_enter(), PAM_SUCCESS);
}

static void five_failures_lock_the_face_out_but_not_the_password(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    for (int round = 0; round < 2; round++) {
        film_gt("s01", 6, 3);
        assert_int_equal(press_enter(), PAM_SUCCESS);
        film_gt("s03", 6, 1);
        for (int failure = 0; failure < 4 + round; failure++)
            assert_int_equal(press_enter(), PAM_AUTH_ERR);
    }
    film_gt("s01", 6, 3);
    rig_restart(NULL);
    assert_int_equal(press_enter(), PAM_MAXTRIES);
    assert_contains(login.shown, "locked out for");
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, me()), OUTCOME_LOCKED_OUT);
    assert_int_equal(log_in(&(struct login){.with_password = true, .answers = {PASSWORD}}),
                     PAM_SUCCESS);
    assert_int_equal(wmlrc("unlock", me()), 0);
    assert_int_equal(press_enter(), PAM_SUCCESS);
}

static void assert_only_the_password_works(const char *cause)
{
    assert_int_equal(press_enter(), PAM_AUTHINFO_UNAVAIL);
    login = (struct login){.with_password = true, .answers = {PASSWORD}};
    assert_int_equal(log_in(&login), PAM_SUCCESS);
    assert_contains(login.logged, cause);
    assert_contains(rig_log(), cause);
}

static void damage_leaves_the_password_and_the_log_names_it(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_gt("s01", 6, 3);
    size_t size;
    uint8_t *bytes = file_load(my_model(), SIZE_MAX, &size, &(struct error){0});
    assert_non_null(bytes);
    write_file(my_model(), bytes, size / 2);
    assert_only_the_password_works("is damaged");
    bytes[size / 2] ^= 1;
    write_file(my_model(), bytes, size);
    assert_only_the_password_works("checksum is wrong");
    bytes[size / 2] ^= 1;
    write_file(my_model(), bytes, size);
    free(bytes);
    assert_int_equal(press_enter(), PAM_SUCCESS);

    rig_configure("timeuot = 3;", NULL);
    assert_only_the_password_works("no setting timeuot");
}

static void without_networks_nothing_falls_back_to_the_pixel_matcher(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_gt("s01", 6, 3);
    rig_configure("networks = \"/nowhere\";", NULL);
    assert_int_equal(press_enter(), PAM_AUTH_ERR);
    assert_contains(login.logged, "/nowhere");
    assert_int_equal(failures_of(me()), 0);
    assert_int_equal(wmlrc("add"), 2);
}

static void a_remote_caller_or_an_absent_camera_gets_no_prompt(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_gt("s01", 6, 3);
    rig_configure("", "locked_accounts = false;");
    login = (struct login){.remote_host = "elsewhere"};
    assert_int_equal(log_in(&login), PAM_AUTHINFO_UNAVAIL);
    assert_string_equal(login.shown, "");
    assert_contains(rig_log(), "outcome=remote camera=off");

    rig_configure("camera = { device = \"/dev/video999\"; };", NULL);
    assert_int_equal(press_enter(), PAM_AUTHINFO_UNAVAIL);
    rig_configure("camera = { device = \"auto\"; };", NULL); /* none of which has a look */
    assert_int_equal(press_enter(), PAM_AUTHINFO_UNAVAIL);
    assert_string_equal(login.shown, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_enrolled_person_gets_in_and_nobody_else),
        rig_test(frames_without_a_face_never_succeed_and_cost_nothing),
        rig_test(a_mask_or_sunglasses_do_but_not_both),
        rig_test(a_waking_strobing_turned_camera_still_admits),
        rig_test(live_clips_get_in_and_prints_do_not),
        rig_test(grey_frames_do_not_turn_the_photo_check_off),
        rig_test(five_failures_lock_the_face_out_but_not_the_password),
        rig_test(damage_leaves_the_password_and_the_log_names_it),
        rig_test(without_networks_nothing_falls_back_to_the_pixel_matcher),
        rig_test(a_remote_caller_or_an_absent_camera_gets_no_prompt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
