#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/match.h"
#include "core/samples.h"
#include "eval/paint.h"
#include "tests/support/testing.h"
#include "vision/face/crop.h"
#include "vision/face/face.h"
#include "vision/face/pixel_cells.h"
#include "vision/image/codec.h"

enum { ORL_PEOPLE = 40, SAMPLES = 5, OWNER = 11 };

static struct face_finder *finder;

static int open_without_networks(void **state)
{
    (void)state;
    struct error error;
    finder = face_open(MATCHER_PIXELS, scratch("no-networks"), false, &error);
    return !finder;
}

static int close_finder(void **state)
{
    (void)state;
    face_close(finder);
    return 0;
}

static struct image orl(int person, int photo)
{
    struct image image;
    struct error error;
    assert_true(
        image_load(need_face("orl/s%d/%d.pgm", person, photo), IMAGE_FULL_SIZE, &image, &error));
    return image;
}

/* Frees the frame. */
static struct sighting see(struct image frame)
{
    struct sighting sighting;
    face_see(finder, &frame, (struct face_options){.turns = FACE_TURNS_AUTO, .enrolling = true},
             &sighting);
    image_free(&frame);
    return sighting;
}

static struct image as_it_is(struct image photo)
{
    return photo;
}

static struct look *enrol(int person, struct image (*dress)(struct image))
{
    static struct sighting sightings[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        sightings[i] = see(dress(orl(person, 1 + i)));
    struct look *look = allocate(1, sizeof *look);
    samples_keep(sightings, SAMPLES, look);
    return look;
}

static struct score score_of(const struct look *look, const struct sighting *sighting)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    struct scorer *scorer = scorer_new(look);
    struct score score = scorer_score(scorer, &probe);
    scorer_free(scorer);
    return score;
}

static bool matches(const struct look *look, const struct sighting *sighting)
{
    return sighting->sight == SIGHT_USABLE &&
           score_of(look, sighting).value >
               match_threshold(MATCHER_PIXELS, LEVEL_STANDARD, sighting->cover);
}

/* Tries the photos from 6 to `last` of everyone against everyone's look. */
static void count_matches(int people, int last, struct image (*dress)(struct image), int *owners,
                          int *strangers)
{
    struct look *looks[ORL_PEOPLE];
    for (int person = 0; person < people; person++)
        looks[person] = enrol(1 + person, dress);
    *owners = *strangers = 0;
    for (int person = 0; person < people; person++) {
        for (int photo = 1 + SAMPLES; photo <= last; photo++) {
            struct sighting sighting = see(dress(orl(1 + person, photo)));
            for (int claimed = 0; claimed < people; claimed++)
                *(claimed == person ? owners : strangers) += matches(looks[claimed], &sighting);
        }
    }
    for (int person = 0; person < people; person++)
        free(looks[person]);
}

static void most_owners_match_and_no_stranger_does(void **state)
{
    (void)state;
    int owners, strangers;
    count_matches(ORL_PEOPLE, 10, as_it_is, &owners, &strangers);
    assert_in_range(owners, 160, 200);
    assert_int_equal(strangers, 0);
}

static struct image in_a_striped_hat(struct image photo)
{
    struct affine pose;
    assert_true(face_pose(finder, &photo, &pose));
    struct affine back = pose_invert(pose);
    for (int y = 0; y < photo.height; y++) {
        for (int x = 0; x < photo.width; x++) {
            struct point point = pose_apply(back, (struct point){(float)x, (float)y});
            if (point.y < 42)
                photo.pixels[y * photo.width + x] = (uint8_t)(60 + 30 * sinf(point.x / 1.5F));
        }
    }
    return photo;
}

static void wearing_the_owners_hat_admits_nobody(void **state)
{
    (void)state;
    int owners, strangers;
    count_matches(12, 7, in_a_striped_hat, &owners, &strangers);
    assert_true(owners > 0);
    assert_int_equal(strangers, 0);
}

/* Black, three flat greys, then noise of ever coarser grain. */
static struct image faceless_frame(int kind)
{
    enum { FLAT_KINDS = 4, WIDTH = 160, HEIGHT = 120 };
    int grain = kind < FLAT_KINDS ? 1 : 1 + (kind - FLAT_KINDS) % 10;
    struct random random = {(uint64_t)kind};
    struct image coarse = image_new(WIDTH / grain, HEIGHT / grain, 1);
    for (int i = 0; i < coarse.width * coarse.height; i++)
        coarse.pixels[i] = (uint8_t)(kind < FLAT_KINDS ? 85 * kind : random_below(&random, 256));
    struct image frame = image_resize(&coarse, WIDTH, HEIGHT);
    image_free(&coarse);
    return frame;
}

/* Even had the cascades taken them for faces. */
static void black_flat_and_noise_frames_never_match(void **state)
{
    (void)state;
    struct look *look = enrol(OWNER, as_it_is);
    for (int kind = 0; kind < 24; kind++) {
        struct image frame = faceless_frame(kind);
        struct image face = image_resize(&frame, PIXEL_FACE_SIDE, PIXEL_FACE_SIDE);
        struct sighting forced = {.matcher = MATCHER_PIXELS}, seen = see(frame);
        pixel_values(&face, forced.values);
        assert_false(matches(look, &seen));
        assert_true(score_of(look, &forced).value < 0.2F);
        image_free(&face);
    }
    free(look);
}

static void any_finite_values_give_a_sound_score(void **state)
{
    (void)state;
    static const float extremes[] = {0, FLT_MAX, -FLT_MAX, FLT_MIN, FLT_TRUE_MIN, 1, -1};
    struct look *honest = enrol(OWNER, as_it_is), *wild = allocate(1, sizeof *wild);
    struct random random = {0};
    for (int round = 0; round < 3 * (int)COUNT_OF(extremes); round++) {
        struct sighting sighting = {.matcher = MATCHER_PIXELS, .sight = SIGHT_USABLE};
        for (int i = 0; i < SIGHTING_VALUES; i++)
            sighting.values[i] = extremes[round < (int)COUNT_OF(extremes)
                                              ? round
                                              : random_below(&random, COUNT_OF(extremes))];
        assert_false(matches(honest, &sighting));
        samples_keep(&sighting, 1, wild);
        struct score score = score_of(wild, &sighting);
        for (int module = 0; module < PIXEL_MODULES; module++)
            assert_true(score.weights[module] > 0 && score.weights[module] <= 1);
    }
    free(wild);
    free(honest);
}

static enum flaw flaw_under(struct faults faults)
{
    struct image photo = orl(OWNER, 1);
    paint_faults(&photo, faults, &(struct random){0});
    return see(photo).flaw;
}

static void poor_frames_are_unfit_to_enrol(void **state)
{
    (void)state;
    assert_int_equal(flaw_under((struct faults){0}), FLAW_NONE);
    assert_int_equal(flaw_under((struct faults){.blur = 2.5F}), FLAW_BLURRED);
    assert_int_equal(flaw_under((struct faults){.dimming = 0.85F}), FLAW_DARK);
    assert_int_not_equal(flaw_under((struct faults){.noise = 30}), FLAW_NONE);
    struct image photo = orl(OWNER, 1);
    assert_int_equal(see(image_resize(&photo, 46, 56)).flaw, FLAW_SMALL);
    image_free(&photo);
}

static void covers_are_named_and_unfit_to_enrol(void **state)
{
    (void)state;
    for (enum cover cover = COVER_MASK; cover < COVER_COUNT; cover++) {
        int found = 0;
        for (int person = 1; person <= 12; person++) {
            struct image photo = orl(person, 1);
            struct affine pose;
            assert_true(face_pose(finder, &photo, &pose));
            paint_cover(&photo, pose, cover, &(struct random){(uint64_t)person});
            struct sighting sighting = see(photo);
            found += sighting.sight == SIGHT_USABLE && sighting.cover == cover;
            assert_true(sighting.sight != SIGHT_USABLE || sighting.flaw != FLAW_NONE);
        }
        assert_in_range(found, 8, 12);
    }
}

static void a_second_person_among_the_samples_is_found(void **state)
{
    (void)state;
    static struct sighting sightings[SAMPLES];
    bool stranger[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        sightings[i] = see(orl(OWNER, 1 + i));
    assert_int_equal(samples_find_strangers(sightings, SAMPLES, stranger), 0);
    for (int other = 1; other < OWNER; other++) {
        sightings[1] = see(orl(other, 1));
        sightings[3] = see(orl(other, 2));
        assert_int_equal(samples_find_strangers(sightings, SAMPLES, stranger), 2);
        assert_true(stranger[1] && stranger[3]);
    }
}

static void a_turned_camera_still_matches(void **state)
{
    (void)state;
    struct look *look = enrol(OWNER, as_it_is);
    struct image photo = orl(OWNER, 6);
    for (int turns = 0; turns < 4; turns++) {
        struct sighting sighting = see(image_turn(&photo, turns));
        assert_int_equal(sighting.turns, (4 - turns) % 4);
        assert_true(matches(look, &sighting));
    }
    image_free(&photo);
    free(look);
}

static void the_box_is_where_the_network_detector_puts_it(void **state)
{
    (void)state;
    struct error error;
    struct face_finder *network = face_open(MATCHER_NETWORK, need_networks(), false, &error);
    struct image photo;
    assert_true(image_load(need_face("nuaa/0001/enrol/0.jpg"), IMAGE_FULL_SIZE, &photo, &error));
    struct sighting theirs;
    face_see(network, &photo, (struct face_options){0}, &theirs);
    struct box ours = see(photo).box;
    float slack = theirs.box.height / 8;
    assert_float_equal(ours.x, theirs.box.x, slack);
    assert_float_equal(ours.y, theirs.box.y, slack);
    assert_float_equal(ours.width, theirs.box.width, slack);
    assert_float_equal(ours.height, theirs.box.height, slack);
    face_close(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_owners_match_and_no_stranger_does),
        cmocka_unit_test(wearing_the_owners_hat_admits_nobody),
        cmocka_unit_test(black_flat_and_noise_frames_never_match),
        cmocka_unit_test(any_finite_values_give_a_sound_score),
        cmocka_unit_test(poor_frames_are_unfit_to_enrol),
        cmocka_unit_test(covers_are_named_and_unfit_to_enrol),
        cmocka_unit_test(a_second_person_among_the_samples_is_found),
        cmocka_unit_test(a_turned_camera_still_matches),
        cmocka_unit_test(the_box_is_where_the_network_detector_puts_it),
    };
    return cmocka_run_group_tests(tests, open_without_networks, close_finder);
}
