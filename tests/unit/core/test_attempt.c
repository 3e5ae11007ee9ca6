/* The attempt rule, on made-up sightings. */
#include <ctype.h>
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

static void begin(bool nod)
{
    attempt = (struct attempt){.gallery.policy = policy_default(LEVEL_STANDARD)};
    attempt.gallery.policy.nod = nod;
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
    begin(false);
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

/* With the nod. As above, but a capital shows the nod. '-' is a frame that is only followed and '^'
 * one that shows the nod as well; '|' begins a new track; 'w' is a with depth but no travel. */
static enum verdict nod_verdict_on(const char *frames)
{
    begin(true);
    uint32_t track = 1;
    for (const char *frame = frames; *frame; frame++) {
        char person = (char)tolower(*frame);
        track += *frame == '|';
        struct sighting sighting = {.share = 0.3F, .track = track, .photo = 8};
        sighting.sight = strchr("-^|", *frame) ? SIGHT_FOLLOWED : SIGHT_USABLE;
        if (strchr("._", *frame))
            sighting = (struct sighting){.sight = *frame == '.' ? SIGHT_DARK : SIGHT_NO_FACE};
        if (sighting.sight == SIGHT_USABLE)
            invent(sighting.values, strchr("pw", person) ? 'a' : (uint64_t)person);
        if (strchr("pq", person))
            sighting.photo = -5;
        if (isupper(*frame) || *frame == '^')
            sighting.depth = sighting.travel = 1;
        sighting.depth += *frame == 'w' ? 1.0F : 0;
        attempt_see(&attempt, &sighting);
    }
    enum verdict verdict = attempt_verdict(&attempt);
    gallery_free(&attempt.gallery);
    return verdict;
}

static void a_frame_of_the_run_must_show_the_nod(void **state)
{
    (void)state;
    assert_int_equal(nod_verdict_on("aaa--.-a--A"), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on("xAaa"), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on("aaa---aaa"), VERDICT_NO_NOD);
    assert_int_equal(nod_verdict_on("wwwwww"), VERDICT_NO_NOD);
    assert_int_equal(nod_verdict_on("aaaXaaa"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(nod_verdict_on("Aaxaaa"), VERDICT_NOT_RECOGNISED);
}

static void depth_and_identity_come_from_one_track(void **state)
{
    (void)state;
    assert_int_equal(nod_verdict_on("aaa|A"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(nod_verdict_on("Aa|aaa"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(nod_verdict_on("^|aaa"), VERDICT_NOT_RECOGNISED);
}

static void a_nod_within_an_average_counts_for_that_average_alone(void **state)
{
    (void)state;
    assert_int_equal(nod_verdict_on("--a--a^.-a"), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on("^-x--a--a--a"), VERDICT_NOT_RECOGNISED);
    assert_int_equal(nod_verdict_on("^_aaa"), VERDICT_NOT_RECOGNISED);
}

static void the_words_for_a_refusal_do_not_tell_of_a_match(void **state)
{
    (void)state;
    assert_int_equal(nod_verdict_on("xxxxxx"), VERDICT_NO_NOD);
    assert_int_equal(nod_verdict_on("pppppp"), VERDICT_NO_NOD);
    assert_int_equal(nod_verdict_on("pppPPP"), VERDICT_PHOTO);
    assert_int_equal(nod_verdict_on("qqqQQQ"), VERDICT_PHOTO);
}

/* So many frames of one letter, and then some others. */
static const char *after(int count, char frame, const char *rest)
{
    char frames[3 * ATTEMPT_FRAMES_MAX + 1] = "";
    memset(frames, frame, (size_t)count);
    return path_of("%s%s", frames, rest);
}

static void waiting_leaves_frames_for_a_slow_nod_but_adds_none(void **state)
{
    (void)state;
    assert_int_equal(nod_verdict_on(after(3 * ATTEMPT_FRAMES_MAX, 'a', "A")), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on(after(3 * ATTEMPT_FRAMES_MAX, 'x', "Aaa")), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on(after(ATTEMPT_FRAMES_MAX - 3, 'X', "AAA")), VERDICT_RECOGNISED);
    assert_int_equal(nod_verdict_on(after(ATTEMPT_FRAMES_MAX - 2, 'X', "AAA")),
                     VERDICT_NOT_RECOGNISED);
}

static enum verdict verdict_at(float share, float rival, char person)
{
    begin(false);
    struct sighting sighting = {.sight = SIGHT_USABLE, .share = share, .rival = rival, .photo = 8};
    invent(sighting.values, (uint64_t)person);
    for (int i = 0; i < ATTEMPT_RUN; i++)
        attempt_see(&attempt, &sighting);
    enum verdict verdict = attempt_verdict(&attempt);
    gallery_free(&attempt.gallery);
    return verdict;
}

static void only_the_face_at_the_keyboard_is_scored(void **state)
{
    (void)state;
    assert_int_equal(verdict_at(0.2F, 0.8F, 'a'), VERDICT_RECOGNISED);
    assert_int_equal(verdict_at(0.1F, 0, 'a'), VERDICT_TOO_FAR);
    assert_int_equal(verdict_at(0.1F, 0, 'x'), VERDICT_TOO_FAR);
    assert_int_equal(verdict_at(0.2F, 1.3F, 'a'), VERDICT_TOO_FAR);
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
        cmocka_unit_test(a_frame_of_the_run_must_show_the_nod),
        cmocka_unit_test(depth_and_identity_come_from_one_track),
        cmocka_unit_test(a_nod_within_an_average_counts_for_that_average_alone),
        cmocka_unit_test(the_words_for_a_refusal_do_not_tell_of_a_match),
        cmocka_unit_test(waiting_leaves_frames_for_a_slow_nod_but_adds_none),
        cmocka_unit_test(only_the_face_at_the_keyboard_is_scored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
