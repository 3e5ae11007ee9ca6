/* From frames to sightings, with the network matcher. */
#include <math.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/names.h"
#include "eval/paint.h"
#include "tests/support/seeing.h"
#include "tests/support/testing.h"

static const struct face_options upright = {0}, any_way = {.turns = FACE_TURNS_AUTO};

static void assert_seen_every_way_up(const struct image *photo, bool video)
{
    struct sighting expected = see(photo, upright);
    assert_int_equal(expected.sight, SIGHT_USABLE);
    for (int turns = 0; turns < 4; turns++) {
        struct image turned = image_turn(photo, (4 - turns) % 4);
        struct sighting seen =
            see(&turned, (struct face_options){.turns = FACE_TURNS_AUTO, .video = video});
        assert_int_equal(seen.turns, turns);
        assert_memory_equal(seen.values, expected.values, sizeof seen.values);
        image_free(&turned);
    }
}

static void a_face_is_seen_the_same_any_way_up(void **state)
{
    (void)state;
    static const char *const names[] = {"gt/s01/06.jpg", "nuaa/0001/enrol/0.jpg",
                                        "nuaa/0009/enrol/3.jpg", "orl/s5/7.pgm"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
            struct image photo = load_covered(need_face("%s", names[i]), cover, i);
            assert_int_equal(see(&photo, any_way).cover, cover);
            assert_seen_every_way_up(&photo, false);
            assert_seen_every_way_up(&photo, true);
            image_free(&photo);
        }
}

static void a_face_is_looked_for_again_when_it_moves_or_soon_anyway(void **state)
{
    (void)state;
    const struct face_options video = {.video = true};
    struct image still = load_covered(need_face("gt/s01/06.jpg"), COVER_BARE, 0);
    struct image moved = load_covered(need_face("gt/s01/12.jpg"), COVER_BARE, 0);
    struct image noisy = image_convert(&still, 3);
    paint_faults(&noisy, (struct faults){.noise = 3}, &(struct random){1});
    struct box of_moved = see(&moved, upright).box, of_noisy = see(&noisy, upright).box;
    struct box first = see(&still, upright).box;
    assert_memory_not_equal(&first, &of_noisy, sizeof first);

    for (int frame = 1; frame <= 5; frame++) {
        struct box box = see(&noisy, video).box;
        assert_memory_equal(&box, frame < 5 ? &first : &of_noisy, sizeof box);
    }
    struct box box = see(&moved, video).box;
    assert_memory_equal(&box, &of_moved, sizeof box);
    image_free(&noisy);
    image_free(&moved);
    image_free(&still);
}

static void frames_without_a_face_are_never_usable(void **state)
{
    (void)state;
    static const int sizes[][2] = {{640, 480}, {112, 112}, {1, 1}, {4000, 2}, {3, 999}};
    static const int levels[][2] = {{0, 1}, {255, 1}, {128, 1}, {0, 256}, {100, 40}};
    struct random random = {1};
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
        for (size_t level = 0; level < COUNT_OF(levels); level++) {
            struct image frame = image_new(sizes[size][0], sizes[size][1], level % 2 ? 3 : 1);
            for (int i = 0; i < frame.width * frame.height * frame.channels; i++)
                frame.pixels[i] =
                    (uint8_t)(levels[level][0] + random_below(&random, levels[level][1]));
            uint32_t sight = see(&frame, any_way).sight;
            assert_int_not_equal(sight, SIGHT_USABLE);
            assert_true(level > 0 || sight == SIGHT_DARK);
            image_free(&frame);
        }
}

/* Scales the light inside the face's box and outside it. */
static uint32_t sight_when_lit(float inside, float outside)
{
    struct image photo = load_covered(need_face("gt/s01/06.jpg"), COVER_BARE, 0);
    struct box box = see(&photo, upright).box;
    uint8_t *pixel = photo.pixels;
    for (int y = 0; y < photo.height; y++)
        for (int x = 0; x < photo.width * 3; x++, pixel++) {
            bool in_face = fabsf((float)x / 3 - box.x - box.width / 2) < 0.6F * box.width &&
                           fabsf((float)y - box.y - box.height / 2) < 0.6F * box.height;
            *pixel = (uint8_t)((float)*pixel * (in_face ? inside : outside));
        }
    uint32_t sight = see(&photo, upright).sight;
    image_free(&photo);
    return sight;
}

static void darkness_is_judged_on_the_face(void **state)
{
    (void)state;
    assert_int_equal(sight_when_lit(1, 0), SIGHT_USABLE);
    assert_int_equal(sight_when_lit(0.1F, 1), SIGHT_DARK);
}

static void a_sample_s_flaw_is_named(void **state)
{
    (void)state;
    static const struct {
        enum flaw flaw;
        struct faults faults;
        enum cover cover;
        int shrink;
    } cases[] = {
        {FLAW_NONE, .shrink = 1},
        {FLAW_NONE, {.grey = true}, .shrink = 1},
        {FLAW_SMALL, .shrink = 3},
        {FLAW_DARK, {.dimming = 0.78F}, .shrink = 1},
        {FLAW_BRIGHT, {.dimming = -3}, .shrink = 1},
        {FLAW_BLURRED, {.blur = 4}, .shrink = 1},
        {FLAW_NOISY, {.noise = 25}, .shrink = 1},
        {FLAW_NONE, .cover = COVER_MASK, .shrink = 1},
        {FLAW_BLURRED, {.blur = 4}, COVER_MASK, .shrink = 1},
        {FLAW_DARK, {.dimming = 0.78F}, COVER_MASK, .shrink = 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct image photo = load_covered(need_face("gt/s01/01.jpg"), cases[i].cover, 1);
        paint_faults(&photo, cases[i].faults, &(struct random){1});
        struct image frame =
            image_resize(&photo, photo.width / cases[i].shrink, photo.height / cases[i].shrink);
        struct sighting seen = see(&frame, (struct face_options){.enrolling = true});
        assert_int_equal(seen.sight, SIGHT_USABLE);
        assert_string_equal(flaw_names[seen.flaw], flaw_names[cases[i].flaw]);
        image_free(&frame);
        image_free(&photo);
    }
}

static void the_largest_of_two_faces_is_the_one_seen(void **state)
{
    (void)state;
    struct image frame = load_covered(need_face("gt/s01/06.jpg"), COVER_BARE, 0);
    struct image other = load_covered(need_face("nuaa/0001/enrol/0.jpg"), COVER_BARE, 0);
    struct image inset = image_resize(&other, 200, 150);
    struct box alone = see(&frame, upright).box;
    for (int y = 0; y < inset.height; y++)
        memcpy(frame.pixels + 3 * y * frame.width, inset.pixels + 3 * y * inset.width,
               3 * (size_t)inset.width);
    assert_float_equal(see(&frame, upright).box.x, alone.x, 10);
    image_free(&frame);
    image_free(&other);
    image_free(&inset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_is_seen_the_same_any_way_up),
        cmocka_unit_test(a_face_is_looked_for_again_when_it_moves_or_soon_anyway),
        cmocka_unit_test(frames_without_a_face_are_never_usable),
        cmocka_unit_test(darkness_is_judged_on_the_face),
        cmocka_unit_test(a_sample_s_flaw_is_named),
        cmocka_unit_test(the_largest_of_two_faces_is_the_one_seen),
    };
    return cmocka_run_group_tests(tests, NULL, stop_seeing);
}
