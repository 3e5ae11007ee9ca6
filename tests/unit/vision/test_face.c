/* From frames to sightings, with the network matcher. */
#include <math.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/names.h"
#include "eval/paint.h"
#include "tests/support/lighting.h"
#include "tests/support/seeing.h"
#include "tests/support/testing.h"
#include "vision/face/average.h"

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

/* Draws the photo into the frame, `scale` times its size, with its face's middle at (x, y). */
static void paste_face(struct image *frame, const char *name, float scale, int x, int y)
{
    struct box face;
    struct image photo = load_with_face(need_face("%s", name), COVER_BARE, 0, &face);
    int side = (int)(2 * scale * face.width);
    struct affine source = {1 / scale, 0,         face.x - face.width / 2,
                            0,         1 / scale, face.y + face.height / 2 - face.width};
    struct image cut = image_warp(&photo, side, side, source, IMAGE_REPEAT_EDGE);
    for (int row = 0; row < side; row++)
        memcpy(frame->pixels + 3 * ((y - side / 2 + row) * frame->width + x - side / 2),
               cut.pixels + 3 * row * side, 3 * (size_t)side);
    image_free(&cut);
    image_free(&photo);
}

static struct image plain_wall(int width, int height)
{
    struct image wall = image_new(width, height, 3);
    memset(wall.pixels, 140, image_size(&wall));
    return wall;
}

static struct sighting see_pair(float middle_scale, float side_scale)
{
    struct image frame = plain_wall(800, 480);
    paste_face(&frame, "gt/s01/06.jpg", middle_scale, 400, 240);
    if (side_scale > 0)
        paste_face(&frame, "gt/s01/06.jpg", side_scale, 135, 240);
    struct sighting seen = see(&frame, (struct face_options){.enrolling = true});
    image_free(&frame);
    assert_float_equal(seen.box.x + seen.box.width / 2, 400, 40);
    assert_float_equal(seen.share, seen.box.width / 480, 1e-6F);
    return seen;
}

static void another_face_is_reported_by_its_width(void **state)
{
    (void)state;
    assert_true(see_pair(1, 0).rival == 0);
    struct sighting behind = see_pair(1, 0.45F), beside = see_pair(1, 1);
    assert_float_equal(behind.rival, 0.45F, 0.08F);
    assert_int_equal(behind.flaw, FLAW_NONE);
    assert_float_equal(beside.rival, 1, 0.1F);
    assert_int_equal(beside.flaw, FLAW_TWO_FACES);
    assert_float_equal(see_pair(0.8F, 1).rival, 1.25F, 0.12F);
}

static void a_small_face_in_a_large_photo_is_fit_to_enrol(void **state)
{
    (void)state;
    const struct face_options enrolling = {.turns = FACE_TURNS_AUTO, .enrolling = true};
    struct image photo = plain_wall(3024, 4032);
    paste_face(&photo, "gt/s01/06.jpg", 0.8F, 1400, 900);
    struct sighting seen = see(&photo, enrolling);
    assert_int_equal(seen.sight, SIGHT_USABLE);
    assert_int_equal(seen.flaw, FLAW_NONE);
    paste_face(&photo, "gt/s04/06.jpg", 0.8F, 1900, 900);
    assert_int_equal(see(&photo, enrolling).flaw, FLAW_TWO_FACES);
    image_free(&photo);
}

static void only_a_noisy_face_is_averaged_and_each_frame_once(void **state)
{
    (void)state;
    const struct face_options video = {.video = true};
    struct random random = {1};
    struct box face;
    struct image photo = load_with_face(need_face("gt/s01/06.jpg"), COVER_BARE, 0, &face);
    assert_int_equal(see(&photo, video).sight, SIGHT_USABLE);
    for (int frame = 0; frame <= 2 * AVERAGE_FRAMES; frame++) {
        struct image dim = image_convert(&photo, 3);
        relight(&dim, face, LIGHT_DIM, &random);
        /* The first is a still, which has no track. */
        assert_int_equal(see(&dim, frame ? video : upright).sight,
                         frame % AVERAGE_FRAMES ? SIGHT_FOLLOWED : SIGHT_USABLE);
        image_free(&dim);
    }
    image_free(&photo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_is_seen_the_same_any_way_up),
        cmocka_unit_test(a_face_is_looked_for_again_when_it_moves_or_soon_anyway),
        cmocka_unit_test(frames_without_a_face_are_never_usable),
        cmocka_unit_test(darkness_is_judged_on_the_face),
        cmocka_unit_test(a_sample_s_flaw_is_named),
        cmocka_unit_test(another_face_is_reported_by_its_width),
        cmocka_unit_test(a_small_face_in_a_large_photo_is_fit_to_enrol),
        cmocka_unit_test(only_a_noisy_face_is_averaged_and_each_frame_once),
    };
    return cmocka_run_group_tests(tests, NULL, stop_seeing);
}
