/* Scores and the choice of samples, on made-up faces: a random vector for each person. */
#include <float.h>
#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "core/gallery.h"
#include "core/samples.h"
#include "tests/support/testing.h"

static struct sighting candidates[CANDIDATES_MAX];
static struct look look;

/* Photos of one person differ by `spread`, where people differ by 1. */
static struct sighting photo_of(uint64_t person, float spread)
{
    static struct random chance = {1000};
    struct random features = {person};
    struct sighting sighting = {.matcher = MATCHER_NETWORK, .sight = SIGHT_USABLE};
    for (int i = 0; i < NETWORK_MODULES * NETWORK_MODULE_SIZE; i++)
        sighting.values[i] = random_normal(&features) + spread * random_normal(&chance);
    return sighting;
}

static float score_of(struct sighting sighting, enum cover cover)
{
    struct probe probe;
    sighting.cover = cover;
    probe_from_sighting(&probe, &sighting);
    struct scorer *scorer = scorer_new(&look);
    float value = scorer_score(scorer, &probe).value;
    scorer_free(scorer);
    return value;
}

static void enrol(uint64_t person)
{
    for (int i = 0; i < LOOK_SAMPLES_MAX; i++)
        candidates[i] = photo_of(person, 0.5F);
    samples_keep(candidates, LOOK_SAMPLES_MAX, &look);
}

static void only_the_owner_matches_and_not_their_opposite(void **state)
{
    (void)state;
    enrol(1);
    struct sighting opposite = photo_of(1, 0.5F);
    for (int i = 0; i < SIGHTING_VALUES; i++)
        opposite.values[i] = -opposite.values[i];
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        assert_true(score_of(photo_of(1, 0.5F), cover) >
                    match_threshold(MATCHER_NETWORK, LEVEL_STRICT, cover));
        assert_true(score_of(photo_of(2, 0.5F), cover) < match_floor(cover));
        assert_true(score_of(opposite, cover) < 0);
    }
}

static void what_a_mask_hides_counts_for_less(void **state)
{
    (void)state;
    enrol(1);
    struct sighting masked = photo_of(1, 0.5F), cloth = photo_of(2, 0);
    for (int i = 4 * NETWORK_MODULE_SIZE; i < SIGHTING_VALUES; i++)
        masked.values[i] = cloth.values[i];
    assert_true(score_of(masked, COVER_MASK) > score_of(masked, COVER_BARE) + 0.1F);
}

/* The worker makes the values, and may have been taken over. */
static void any_finite_values_give_a_finite_score_and_no_match(void **state)
{
    (void)state;
    static const float sizes[] = {0, FLT_TRUE_MIN, FLT_MIN, 1e-20F, 1, 1e17F, 1e19F, FLT_MAX};
    struct random random = {3};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        struct sighting odd = photo_of(0, 0);
        for (int k = 0; k < SIGHTING_VALUES; k++)
            odd.values[k] = sizes[i / 2] * (i % 2 ? 1 : random_uniform(&random, -1, 1));
        enrol(1);
        for (enum cover cover = 0; cover < COVER_COUNT; cover++)
            assert_true(fabsf(score_of(odd, cover)) < match_floor(cover) ||
                        score_of(odd, cover) == -1);
        bool stranger[3];
        candidates[0] = candidates[1] = candidates[2] = odd;
        assert_in_range(samples_find_strangers(candidates, 3, stranger), 0, 2);
        samples_keep(candidates, 3, &look);
        assert_true(score_of(photo_of(1, 0), COVER_BARE) < match_floor(COVER_BARE));
        assert_true(score_of(odd, COVER_BARE) <= 1);
    }
}

static void thresholds_rise_from_the_floor_to_strict(void **state)
{
    (void)state;
    static const float released_floors[COVER_COUNT] = {0.38F, 0.44F, 0.35F};
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        assert_true(match_floor(cover) <= released_floors[cover]);
        float standard = match_threshold(MATCHER_NETWORK, LEVEL_STANDARD, cover);
        assert_true(0 < match_floor(cover) && match_floor(cover) < standard);
        assert_true(standard < match_threshold(MATCHER_NETWORK, LEVEL_STRICT, cover));
    }
}

static void the_smaller_group_is_the_strangers_in_any_proportion(void **state)
{
    (void)state;
    for (size_t others = 0; others <= CANDIDATES_MAX / 2; others += others < 2 ? 1 : 24) {
        bool stranger[CANDIDATES_MAX];
        for (size_t i = 0; i < CANDIDATES_MAX; i++)
            candidates[i] = photo_of(i % 2 && i / 2 < others ? 2 : 1, 0.5F);
        assert_int_equal(samples_find_strangers(candidates, CANDIDATES_MAX, stranger), others);
        for (size_t i = 0; i < CANDIDATES_MAX; i++)
            assert_int_equal(stranger[i], i % 2 && i / 2 < others);
    }
}

static void the_most_varied_candidates_are_kept(void **state)
{
    (void)state;
    enum { ALIKE = 30, VARIED = LOOK_SAMPLES_MAX - 1 };
    for (int i = 0; i < ALIKE + VARIED; i++) {
        candidates[i] = photo_of(1, i < ALIKE ? 0.05F : 0.6F);
        candidates[i].photo = i < ALIKE ? 0 : 10;
    }
    assert_false(samples_is_new_view(candidates, 5, &candidates[5]));
    assert_true(samples_is_new_view(candidates, 5, &candidates[ALIKE]));
    samples_keep(candidates, ALIKE + VARIED, &look);
    assert_int_equal(look.sample_count, LOOK_SAMPLES_MAX);
    assert_float_equal(look.photo_baseline, VARIED, 1e-4);
}

static struct sighting masked_photo_of(uint64_t person)
{
    struct sighting sighting = photo_of(person, 0.5F);
    sighting.cover = COVER_MASK;
    return sighting;
}

static struct comparison compare_with_look(struct sighting sighting, float configured)
{
    struct probe probe;
    struct gallery gallery = {.policy = policy_default(LEVEL_STANDARD)};
    gallery.policy.covers[sighting.cover].threshold = configured;
    gallery_add(&gallery, &look);
    probe_from_sighting(&probe, &sighting);
    struct comparison comparison = gallery_best(&gallery, &probe);
    gallery_free(&gallery);
    return comparison;
}

static void masked_samples_raise_the_score_and_the_threshold_of_masks_alone(void **state)
{
    (void)state;
    enrol(1);
    struct sighting masked = masked_photo_of(1), bare = photo_of(1, 0.5F);
    for (int configured = 0; configured < 2; configured++) {
        float threshold = configured ? 0.6F : 0;
        look.masked_count = 0;
        struct comparison masked_before = compare_with_look(masked, threshold);
        struct comparison bare_before = compare_with_look(bare, threshold);
        samples_keep_masked(&masked, 1, &look);
        struct comparison masked_after = compare_with_look(masked, threshold);
        struct comparison bare_after = compare_with_look(bare, threshold);
        assert_true(masked_after.score.value > masked_before.score.value);
        assert_true(masked_after.threshold > masked_before.threshold);
        assert_true(bare_after.score.value == bare_before.score.value);
        assert_true(bare_after.threshold == bare_before.threshold);
    }
    look.masked_count = 0;
}

static void a_useless_masked_sample_lowers_no_score(void **state)
{
    (void)state;
    enrol(1);
    struct sighting owner = masked_photo_of(1), useless = masked_photo_of(2);
    float before = score_of(owner, COVER_MASK);
    samples_keep_masked(&useless, 1, &look);
    assert_true(score_of(owner, COVER_MASK) == before);
    look.masked_count = 0;
}

static void masked_samples_vouch_for_nobody(void **state)
{
    (void)state;
    enrol(1);
    struct sighting owner = masked_photo_of(1), bare = photo_of(1, 0.5F);
    for (int i = 0; i <= LOOK_MASKED_MAX; i++)
        candidates[i] = masked_photo_of(2);
    samples_keep_masked(candidates, 2, &look);
    samples_keep_masked(candidates + 2, LOOK_MASKED_MAX - 1, &look);
    assert_int_equal(look.masked_count, LOOK_MASKED_MAX);
    assert_true(samples_is_own_masked(&look, &owner));
    assert_false(samples_is_own_masked(&look, &bare));
    assert_false(samples_is_own_masked(&look, &candidates[0]));
    look.masked_count = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_owner_matches_and_not_their_opposite),
        cmocka_unit_test(what_a_mask_hides_counts_for_less),
        cmocka_unit_test(any_finite_values_give_a_finite_score_and_no_match),
        cmocka_unit_test(thresholds_rise_from_the_floor_to_strict),
        cmocka_unit_test(the_smaller_group_is_the_strangers_in_any_proportion),
        cmocka_unit_test(the_most_varied_candidates_are_kept),
        cmocka_unit_test(masked_samples_raise_the_score_and_the_threshold_of_masks_alone),
        cmocka_unit_test(a_useless_masked_sample_lowers_no_score),
        cmocka_unit_test(masked_samples_vouch_for_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
