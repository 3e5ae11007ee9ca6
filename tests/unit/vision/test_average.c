/* Averaging frames, on a made-up pattern. */
#include <math.h>

#include "common/base/random.h"
#include "tests/support/testing.h"
#include "vision/face/average.h"

enum { SIDE = 240, CORNER = 60, NOISE = 6 };

static const struct affine true_pose = {1, 0, CORNER, 0, 1, CORNER};
static struct average average;

static float pattern(int x, int y, float phase)
{
    return 100 + 25 * sinf((float)x / 7 + phase) + 25 * sinf((float)y / 9 + phase);
}

/* The pattern lies `shift` pixels to the right. */
static bool add(struct affine pose, uint32_t track, int shift, float phase)
{
    static struct random random = {1};
    struct image frame = image_new(SIDE, SIDE, 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        frame.pixels[i] = image_level(pattern(i % SIDE - shift, i / SIDE, phase) +
                                      NOISE * random_normal(&random));
    bool complete = average_add(&average, &frame, pose, track, NOISE);
    image_free(&frame);
    return complete;
}

/* Takes the average, and returns its root mean square difference from the pattern. */
static float take_error(void)
{
    struct image mean = average_take(&average, 1);
    float squares = 0;
    for (int y = 0; y < ALIGNED_SIDE; y++)
        for (int x = 0; x < ALIGNED_SIDE; x++) {
            int at = (y + AVERAGE_MARGIN) * AVERAGE_SIDE + x + AVERAGE_MARGIN;
            squares += powf((float)mean.pixels[3 * at] - pattern(CORNER + x, CORNER + y, 0), 2);
        }
    image_free(&mean);
    return sqrtf(squares) / ALIGNED_SIDE;
}

static void noise_falls_though_the_face_moves_and_its_landmarks_jitter(void **state)
{
    (void)state;
    assert_false(add(true_pose, 1, 0, 0));
    assert_false(
        add((struct affine){1.03F, 0.03F, CORNER + 5, -0.03F, 1.03F, CORNER + 2}, 1, 9, 0));
    assert_true(add((struct affine){0.97F, 0, CORNER + 22, 0, 0.97F, CORNER - 2}, 1, 18, 0));
    assert_true(take_error() < NOISE / sqrtf(AVERAGE_FRAMES));
}

static void an_average_never_spans_two_tracks(void **state)
{
    (void)state;
    add(true_pose, 2, 0, 0.1F);
    add(true_pose, 2, 0, 0.1F);
    assert_false(add(true_pose, 3, 0, 0));
    assert_false(add(true_pose, 3, 0, 0));
    assert_true(add(true_pose, 3, 0, 0));
    assert_true(take_error() < 1.1F * NOISE / sqrtf(AVERAGE_FRAMES));
}

static void another_picture_in_the_same_track_is_not_blended_in(void **state)
{
    (void)state;
    struct image blank = image_new(SIDE, SIDE, 1);
    add(true_pose, 4, 0, 0);
    average_add(&average, &blank, true_pose, 4, NOISE);
    assert_true(average_add(&average, &blank, true_pose, 4, NOISE));
    assert_true(take_error() < 1.1F * NOISE);
    image_free(&blank);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_falls_though_the_face_moves_and_its_landmarks_jitter),
        cmocka_unit_test(an_average_never_spans_two_tracks),
        cmocka_unit_test(another_picture_in_the_same_track_is_not_blended_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
