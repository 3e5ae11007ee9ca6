/* The attempt rule, on made-up sightings. */
#include <string.h>

#include "common/base/random.h"
#include "core/attempt.h"
#include "tests/support/testing.h"

static struct look looks[2] = {{.camera = "one"}, {.camera = "one"}};
static struct attempt attempt;

/* Each seed is a person whom no other resembles. */
static void invent(float *values, uint64_t person)
{
    struct random random = {person};
    for (int i = 0; i < NETWORK_MODULES * NETWORK_MODULE_SIZE; i++)
        values[i] = 10 * random_normal(&random);
}

static void begin(void)
{
    attempt = (struct attempt){.gallery.policy = policy_default(LEVEL_STANDARD)};
    attempt.gallery.policy.nod = false;
    attempt.gallery.policy.covers[COVER_MASK].allow = false;
    for (int i = 0; i < 2; i++) {
        looks[i].sample_count = 1;
        looks[i].photo_check = i == 0;
        invent(looks[i].samples[0], i == 0 ? 'a' : 'b');
        gallery_add(&attempt.gallery, &looks[i]);
    }
    assert_true(attempt_use_camera(&attempt, "one", &(struct extractors){0}));
}

/* A letter a frame: a and b match the two looks, x is a stranger; p and l are a as a print and as a
 * lucky print, q is a stranger's print, m is a in a mask; '.' is dark, '_' empty and '#' hidden. */
static enum verdict verdict_on(const char *frames)
{
    begin();
    for (const char *frame = frames; *frame; frame++) {
        struct sighting sighting = {.sight = SIGHT_USABLE, .share = 0.3F, .photo = 8};
        invent(sighting.values, strchr("plm", *frame) ? 'a' : (uint64_t)*frame);
        if (strchr("pblq", *frame))
            sighting.photo = *frame == 'l' ? 1 : -8;
        if (*frame == 'm')
            sighting.cover = COVER_MASK;
        if (strchr("._#", *frame))
            sighting.sight = *frame == '.'   ? SIGHT_DARK
                             : *frame == '_' ? SIGHT_NO_FACE
                                             : SIGHT_HIDDEN;
        attempt_see(&attempt, &sighting);
    }
    enum verdict verdict = attempt_verdict(&attempt);
    gallery_free(&attempt.gallery);
    return verdict;
}

static void three_in_a_row_must_match_one_look(void **state)
{
    (void)state;
    assert_int_equal(verdict_on("xaaa"), VERDICT_RECOGNISED);
    assert_int_equal(verdict_on("aa"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(verdict_on("aaxaaxaa"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(verdict_on("aabbaabb"), VERDICT_NOT_RECOGNISED);
}

static void a_strobing_emitter_does_not_break_the_run(void **state)
{
    (void)state;
    assert_int_equal(verdict_on("....a.a.a"), VERDICT_RECOGNISED);
    assert_int_equal(verdict_on("._._._."), VERDICT_NO_FACE);
    assert_int_equal(verdict_on("......"), VERDICT_TOO_DARK);
}

static void a_print_does_not_pass_on_its_lucky_frames(void **state)
{
    (void)state;
    assert_int_equal(verdict_on("lll"), VERDICT_RECOGNISED);
    assert_int_equal(verdict_on("ppqppqlll"), VERDICT_PHOTO);
    assert_int_equal(verdict_on("bbb"), VERDICT_RECOGNISED); /* a look without the check */
}

static void a_print_is_called_one_whether_or_not_it_matches(void **state)
{
    (void)state;
    assert_int_equal(verdict_on("pppp"), VERDICT_PHOTO);
    assert_int_equal(verdict_on("qqqq"), VERDICT_PHOTO);
    assert_int_equal(verdict_on("pppxxxxxxxxx"), verdict_on("qqqxxxxxxxxx"));
}

static void a_refused_cover_is_never_scored(void **state)
{
    (void)state;
    assert_int_equal(verdict_on("mmmm"), VERDICT_COVER_REFUSED);
    assert_int_equal(verdict_on("aama"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(verdict_on("####"), VERDICT_HIDDEN);
}

static void the_sixty_first_frame_does_not_count(void **state)
{
    (void)state;
    char frames[ATTEMPT_FRAMES_MAX + 2] = "";
    memset(frames, 'a', ATTEMPT_FRAMES_MAX + 1);
    memset(frames, 'x', ATTEMPT_FRAMES_MAX - 3);
    assert_int_equal(verdict_on(frames), VERDICT_RECOGNISED);
    frames[ATTEMPT_FRAMES_MAX - 3] = 'x';
    assert_int_equal(verdict_on(frames), VERDICT_NOT_RECOGNISED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_in_a_row_must_match_one_look),
        cmocka_unit_test(a_strobing_emitter_does_not_break_the_run),
        cmocka_unit_test(a_print_does_not_pass_on_its_lucky_frames),
        cmocka_unit_test(a_print_is_called_one_whether_or_not_it_matches),
        cmocka_unit_test(a_refused_cover_is_never_scored),
        cmocka_unit_test(the_sixty_first_frame_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
