#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/histogram.h"
#include "eval/identify/face_set.h"
#include "eval/papers/classic.h"
#include "tests/support/testing.h"

enum { PEOPLE = 6, EACH = 3, COARSE_SIDE = 10, ORL_PEOPLE = 40, ORL_EACH = 5 };

/* A smooth pattern that is the person's own, with a little noise that is the photo's. */
static struct image made_up_face(const struct classic_options *options, int person, int photo)
{
    struct random pattern = {(uint64_t)person}, noise = {(uint64_t)(1000 * photo + person + 100)};
    struct image coarse = image_new(COARSE_SIDE, COARSE_SIDE, options->channels);
    for (int i = 0; i < COARSE_SIDE * COARSE_SIDE * coarse.channels; i++)
        coarse.pixels[i] = (uint8_t)(40 + random_below(&pattern, 160) + random_below(&noise, 8));
    struct image face = image_resize(&coarse, options->side, options->side);
    image_free(&coarse);
    return face;
}

static void add_made_up(struct classic *classic, const struct classic_options *options, int person,
                        int count)
{
    struct image faces[EACH];
    for (int i = 0; i < count; i++)
        faces[i] = made_up_face(options, person, i);
    classic_add_person(classic, faces, (size_t)count);
    for (int i = 0; i < count; i++)
        image_free(&faces[i]);
}

static struct classic *taught(enum classic_method method, const struct classic_options *options,
                              int each)
{
    struct error error;
    struct classic *classic = classic_new(method, options);
    for (int person = 0; person < PEOPLE; person++) {
        add_made_up(classic, options, person, each);
        if (person % 2 == 1) /* so that every method also learns on top of what it knew */
            assert_true(classic_learn(classic, &error));
    }
    return classic;
}

/* How many are named rightly from a new photo whose top rows are black. */
static int count_right(enum classic_method method, struct classic_options options, int each,
                       int black_rows)
{
    struct classic *classic = taught(method, &options, each);
    int right = 0;
    for (int person = 0; person < PEOPLE; person++) {
        struct image face = made_up_face(&options, person, EACH);
        memset(face.pixels, 0, (size_t)black_rows * (size_t)face.width * (size_t)face.channels);
        int named;
        classic_identify(classic, &face, 1, &named);
        right += named == person;
        image_free(&face);
    }
    classic_free(classic);
    return right;
}

static void every_method_names_clear_faces(void **state)
{
    (void)state;
    const struct classic_options odd = {.side = 23, .channels = 3, .modules = 9, .bins = 10};
    for (enum classic_method method = 0; method < METHOD_COUNT; method++) {
        assert_int_equal(count_right(method, classic_defaults, EACH, 0), PEOPLE);
        assert_int_equal(count_right(method, classic_defaults, 1, 0), PEOPLE);
        assert_int_equal(count_right(method, odd, EACH, 0), PEOPLE);
    }
}

/* The paper's Table 3: a black module fits everyone perfectly. */
static void a_black_band_defeats_mlrc_but_not_the_weights(void **state)
{
    (void)state;
    assert_int_equal(count_right(METHOD_MLRC, classic_defaults, EACH, 14), 1);
    assert_int_equal(count_right(METHOD_WMLRC_RP, classic_defaults, EACH, 14), PEOPLE);
    assert_int_equal(count_right(METHOD_WMLRC_TH, classic_defaults, EACH, 14), PEOPLE);
}

static void explanations_point_at_the_occluder(void **state)
{
    (void)state;
    enum { COVERED = 0, CLEAR = 40 * 40 - 1 };
    struct image face = made_up_face(&classic_defaults, 2, EACH);
    int hidden = face.pixels[COVERED];
    for (int y = 0; y < 10; y++)
        memset(face.pixels + y * face.width, UINT8_MAX, 10);

    struct classic *weighted = taught(METHOD_WMLRC_TH, &classic_defaults, EACH);
    struct explanation weights = classic_explain(weighted, &face);
    assert_true(3 * weights.evidence.pixels[COVERED] < weights.evidence.pixels[CLEAR]);
    assert_true(abs(weights.reconstruction.pixels[CLEAR] - face.pixels[CLEAR]) < 10);

    struct classic *sparse = taught(METHOD_SRC, &classic_defaults, EACH);
    struct explanation errors = classic_explain(sparse, &face);
    assert_true(errors.evidence.pixels[COVERED] > 40 && errors.evidence.pixels[CLEAR] < 10);
    assert_true(abs(errors.reconstruction.pixels[COVERED] - hidden) < 10);

    image_free(&errors.evidence);
    image_free(&errors.reconstruction);
    image_free(&weights.evidence);
    image_free(&weights.reconstruction);
    classic_free(sparse);
    classic_free(weighted);
    image_free(&face);
}

static void blank_faces_give_an_answer_or_a_reason(void **state)
{
    (void)state;
    struct image black = image_new(classic_defaults.side, classic_defaults.side, 1);
    for (enum classic_method method = 0; method < METHOD_COUNT; method++) {
        struct error error;
        struct classic *classic = classic_new(method, &classic_defaults);
        classic_add_person(classic, &black, 1);
        assert_false(classic_learn(classic, &error));
        assert_contains(error.text, "two people");
        classic_add_person(classic, &black, 1);
        int named = -1;
        if (classic_learn(classic, &error)) {
            classic_identify(classic, &black, 1, &named);
            assert_in_range(named, 0, 1);
        } else {
            assert_contains(error.text, "too much alike");
        }
        classic_free(classic);
    }
    image_free(&black);
}

static void ikfda_answers(const struct classic_options *options, const struct face_set *enrolled,
                          const struct face_set *probes, int first_lesson, int *named)
{
    struct error error;
    struct classic *classic = classic_new(METHOD_IKFDA, options);
    for (int person = 0; person < ORL_PEOPLE; person++) {
        classic_add_person(classic, enrolled->faces + person * ORL_EACH, ORL_EACH);
        if (person + 1 >= first_lesson)
            assert_true(classic_learn(classic, &error));
    }
    classic_identify(classic, probes->faces, probes->list.count, named);
    classic_free(classic);
}

static void ikfda_taught_person_by_person_answers_as_if_taught_at_once(void **state)
{
    (void)state;
    struct error error;
    struct face_set enrolled, probes;
    struct classic_options options = classic_defaults;
    assert_true(face_set_load(need_face("orl/enrol.tsv"), NULL, &options, &enrolled, &error));
    assert_true(face_set_load(need_face("orl/probe-bare.tsv"), NULL, &options, &probes, &error));
    assert_int_equal(probes.list.count, ORL_PEOPLE * ORL_EACH);
    for (options.distance = 0; options.distance < DISTANCE_COUNT; options.distance++) {
        int at_once[ORL_PEOPLE * ORL_EACH], one_by_one[ORL_PEOPLE * ORL_EACH], right = 0;
        ikfda_answers(&options, &enrolled, &probes, ORL_PEOPLE, at_once);
        ikfda_answers(&options, &enrolled, &probes, 2, one_by_one);
        assert_memory_equal(at_once, one_by_one, sizeof at_once);
        for (size_t i = 0; i < COUNT_OF(at_once); i++)
            right += strcmp(enrolled.list.photos[at_once[i] * ORL_EACH].person,
                            probes.list.photos[i].person) == 0;
        assert_in_range(right, options.distance == DISTANCE_COSINE ? 184 : 170, 200);
    }
    face_set_free(&enrolled);
    face_set_free(&probes);
}

static void histograms_follow_the_papers_equations(void **state)
{
    (void)state;
    float histogram[4], weights[2];
    histogram_fill(histogram, 4, (float[]){-5, 63.9F, 64, 255, 1e30F}, 5);
    assert_float_equal(histogram_distance(histogram, (float[]){0.4F, 0.2F, 0, 0.4F}, 4), 0, 1e-6);
    assert_float_equal(histogram_distance(histogram, (float[]){0.1F, 0.2F, 0.4F, 0.4F}, 4), 0.5,
                       1e-6);
    histogram_weigh((float[]){0, 0.2F}, 2, 0.1F, weights);
    assert_float_equal(weights[0], 0.75, 1e-6);
    assert_float_equal(weights[1], 0.25, 1e-6);
}

static void an_occlusion_covers_its_share_and_follows_its_seed(void **state)
{
    (void)state;
    enum { SIDE = 100, BLANK = 1 };
    for (enum occlusion occlusion = 0; occlusion < OCCLUSION_COUNT; occlusion++) {
        for (int percent = 10; percent <= 90; percent += 20) {
            uint8_t pixels[3][SIDE * SIDE];
            memset(pixels, BLANK, sizeof pixels);
            for (uint64_t i = 0; i < 3; i++)
                occlude(&(struct image){SIDE, SIDE, 1, pixels[i]}, (struct box){0, 0, SIDE, SIDE},
                        occlusion, percent, (struct random){i / 2});
            int covered = 0;
            for (int i = 0; i < SIDE * SIDE; i++)
                covered += pixels[0][i] != BLANK;
            assert_in_range(covered, (percent - 1) * SIDE, (percent + 1) * SIDE);
            assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
            assert_memory_not_equal(pixels[0], pixels[2], sizeof pixels[0]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_names_clear_faces),
        cmocka_unit_test(a_black_band_defeats_mlrc_but_not_the_weights),
        cmocka_unit_test(explanations_point_at_the_occluder),
        cmocka_unit_test(blank_faces_give_an_answer_or_a_reason),
        cmocka_unit_test(ikfda_taught_person_by_person_answers_as_if_taught_at_once),
        cmocka_unit_test(histograms_follow_the_papers_equations),
        cmocka_unit_test(an_occlusion_covers_its_share_and_follows_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
