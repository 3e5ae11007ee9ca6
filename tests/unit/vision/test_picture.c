/* Telling a real picture from what a camera sends in its place, and lit frames from unlit ones. */
#include <string.h>

#include "common/base/random.h"
#include "tests/support/infrared.h"
#include "tests/support/testing.h"
#include "vision/camera/picture.h"

enum { WIDTH = 640, HEIGHT = 360, PHOTOS = 15 };

static enum picture judged(struct image frame)
{
    enum picture picture = picture_judge(&frame);
    image_free(&frame);
    return picture;
}

static bool is_unlit(struct strobe *strobe, struct image frame)
{
    bool unlit = strobe_is_unlit(strobe, &frame);
    image_free(&frame);
    return unlit;
}

/* The first `rows` have levels from `low` to `high`, and the others are black. */
static struct image noise(int channels, int rows, int low, int high)
{
    struct image frame = image_new(WIDTH, HEIGHT, channels);
    struct random random = {1};
    for (int i = 0; i < rows * WIDTH * channels; i++)
        frame.pixels[i] = (uint8_t)(low + random_below(&random, high - low + 1));
    return frame;
}

static void black_blank_and_snow_are_no_pictures(void **state)
{
    (void)state;
    for (int channels = 1; channels <= 3; channels += 2) {
        assert_int_equal(judged(noise(channels, HEIGHT, 0, 20)), PICTURE_BLACK);
        assert_int_equal(judged(noise(channels, HEIGHT, 135, 135)), PICTURE_BLANK);
        assert_int_equal(judged(noise(channels, HEIGHT, 0, 255)), PICTURE_SNOW);
        assert_int_equal(judged(noise(channels, HEIGHT / 3, 0, 255)), PICTURE_SNOW);
    }
    assert_int_equal(judged(image_new(1, 1, 3)), PICTURE_BLACK);
}

static void a_noisy_wall_and_a_dim_face_are_pictures(void **state)
{
    (void)state;
    assert_int_equal(judged(noise(1, HEIGHT, 150, 152)), PICTURE_BRIGHT);
    assert_int_equal(judged(noise(1, HEIGHT, 120, 180)), PICTURE_BRIGHT);
    assert_int_equal(judged(noise(1, HEIGHT, 20, 50)), PICTURE_DIM);
    struct image photo = load_gt("s01", 1);
    assert_int_equal(judged(infrared_lit(&photo)), PICTURE_BRIGHT);
    assert_true(judged(infrared_unlit(&photo, 1)) >= PICTURE_DIM);
    assert_int_equal(judged(photo), PICTURE_BRIGHT);
}

static void exactly_the_unlit_frames_are_passed_over(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        struct strobe strobe = {0};
        for (int i = first; i < PHOTOS; i++) {
            struct image photo = load_gt("s03", i + 1);
            struct image frame = i % 2 ? infrared_unlit(&photo, (uint64_t)i) : infrared_lit(&photo);
            assert_int_equal(is_unlit(&strobe, frame), i % 2);
            image_free(&photo);
        }
    }
}

static void an_emitter_that_lights_only_the_face_is_noticed(void **state)
{
    (void)state;
    struct strobe strobe = {0};
    for (int i = 0; i < 6; i++) {
        struct image frame = noise(1, HEIGHT, 100, 110);
        for (int y = HEIGHT / 4; y < HEIGHT * 3 / 4; y++)
            memset(frame.pixels + y * WIDTH + WIDTH * 2 / 5, i % 2 ? 40 : 160, WIDTH / 5);
        assert_int_equal(is_unlit(&strobe, frame), i % 2);
    }
}

static void movement_in_steady_light_costs_no_frame(void **state)
{
    (void)state;
    struct strobe strobe = {0};
    for (int i = 0; i < 2 * PHOTOS; i++)
        assert_false(is_unlit(&strobe, load_gt(i < PHOTOS ? "s01" : "s03", i % PHOTOS + 1)));
}

static void light_that_stays_low_is_soon_accepted(void **state)
{
    (void)state;
    struct strobe strobe = {0};
    assert_false(is_unlit(&strobe, noise(1, HEIGHT, 150, 160)));
    for (int i = 0; i < 10; i++)
        assert_int_equal(is_unlit(&strobe, noise(1, HEIGHT, 40, 50)), i < 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(black_blank_and_snow_are_no_pictures),
        cmocka_unit_test(a_noisy_wall_and_a_dim_face_are_pictures),
        cmocka_unit_test(exactly_the_unlit_frames_are_passed_over),
        cmocka_unit_test(an_emitter_that_lights_only_the_face_is_noticed),
        cmocka_unit_test(movement_in_steady_light_costs_no_frame),
        cmocka_unit_test(light_that_stays_low_is_soon_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
