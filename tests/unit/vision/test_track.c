/* Tracks, on a made-up texture: what continues one, what breaks it, and what has depth. */
#include <math.h>

#include "common/base/random.h"
#include "core/nod.h"
#include "tests/support/testing.h"
#include "vision/nod/grid.h"
#include "vision/nod/track.h"

enum { SIDE = 200, GRAINS = 50 };

static const struct affine pose = {1.4F, 0, 22, 0, 1.4F, 10};

struct picture {
    uint64_t seed;
    float shift;  /* downwards, in eye distances */
    float relief; /* how much further the nose has moved */
    float gain;   /* added to 1 */
    int blemish;  /* grey levels by which it differs from the plain texture */
};

static struct image paint(struct picture picture)
{
    struct random random = {picture.seed};
    struct image grains = image_new(GRAINS, GRAINS, 1);
    for (size_t i = 0; i < image_size(&grains); i++)
        grains.pixels[i] =
            (uint8_t)(60 + random_below(&random, 130) + picture.blemish * random_below(&random, 2));
    struct image flat = image_resize(&grains, SIDE, SIDE), frame = image_new(SIDE, SIDE, 1);
    struct affine to_aligned = pose_invert(pose), to_grid = pose_invert(grid_to_aligned());
    float eyes = pose_scale(pose) * pose_scale(grid_to_aligned());
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            struct point at = pose_apply(to_aligned, (struct point){(float)x, (float)y});
            at = pose_apply(to_grid, at);
            float nose = expf(-4 * (at.x * at.x + powf(at.y - 0.75F - picture.shift, 2)));
            float from = (float)y - eyes * (picture.shift + picture.relief * nose);
            from = fminf(fmaxf(from, 0), SIDE - 2);
            const uint8_t *above = &flat.pixels[(int)from * SIDE + x];
            float level = (float)*above + (from - floorf(from)) * (float)(above[SIDE] - *above);
            frame.pixels[y * SIDE + x] = image_level(level * (1 + picture.gain));
        }
    image_free(&grains);
    image_free(&flat);
    return frame;
}

static int begin(void **state)
{
    struct image frame = paint((struct picture){0});
    *state = track_new();
    track_anchor(*state, &frame, pose);
    image_free(&frame);
    return 0;
}

static int end(void **state)
{
    track_free(*state);
    return 0;
}

static enum following show(struct track *track, struct picture picture)
{
    struct image frame = paint(picture);
    enum following following = track_follow(track, &frame);
    image_free(&frame);
    return following;
}

/* Goes there in ten steps. */
static struct sighting move(struct track *track, float shift, float relief)
{
    struct sighting sighting = {.track = 1};
    for (int step = 1; step <= 10; step++) {
        float part = (float)step / 10;
        struct picture picture = {.shift = part * shift, .relief = part * relief};
        assert_int_equal(show(track, picture), FOLLOWING_FACE);
        track_measure(track, &sighting);
    }
    return sighting;
}

static void a_flat_picture_travels_but_has_no_depth(void **state)
{
    struct sighting sighting = move(*state, 0.5F, 0);
    assert_float_equal(sighting.travel, 0.45F, 0.06F);
    assert_true(nod_progress(&sighting) < 0.5F);
}

static void a_nose_that_leads_the_way_is_a_nod(void **state)
{
    struct sighting sighting = move(*state, 0.3F, 0.06F);
    assert_true(nod_progress(&sighting) > 1);
}

static void a_face_that_changes_in_one_place_has_not_nodded(void **state)
{
    struct sighting sighting = move(*state, 0.05F, 0.06F);
    assert_true(nod_progress(&sighting) < 1);
}

static void a_cut_to_a_similar_still_is_no_nod(void **state)
{
    struct sighting sighting = move(*state, 0.3F, 0);
    for (int step = 1; step <= 10; step++) {
        struct picture turned = {
            .shift = 0.3F + 0.02F * (float)step, .relief = 0.06F, .blemish = 25};
        assert_int_equal(show(*state, turned), FOLLOWING_FACE);
        track_measure(*state, &sighting);
        assert_true(nod_progress(&sighting) < 1);
    }
}

static void another_picture_ends_the_track(void **state)
{
    assert_int_equal(show(*state, (struct picture){.seed = 1}), FOLLOWING_NOBODY);
    assert_int_equal(show(*state, (struct picture){0}), FOLLOWING_NOBODY);
    assert_false(track_is_at(*state, pose));
}

static void a_face_elsewhere_is_not_the_one_followed(void **state)
{
    struct affine aside = pose, smaller = {0.7F, 0, 61, 0, 0.7F, 46};
    aside.x0 += 50;
    assert_true(track_is_at(*state, pose));
    assert_false(track_is_at(*state, aside));
    assert_false(track_is_at(*state, smaller));
}

static void unlit_frames_are_passed_over_but_darkness_ends_the_track(void **state)
{
    const struct picture black = {.gain = -1};
    assert_int_equal(show(*state, black), FOLLOWING_UNLIT);
    assert_int_equal(show(*state, (struct picture){.gain = -0.6F}), FOLLOWING_UNLIT);
    assert_int_equal(show(*state, (struct picture){.shift = 0.1F}), FOLLOWING_FACE);
    for (int i = 0; i < 3; i++)
        show(*state, black);
    assert_int_equal(show(*state, black), FOLLOWING_NOBODY);
}

static void no_pose_or_frame_is_too_odd(void **state)
{
    const float scales[] = {0, 1e-9F, 1, 1e9F, INFINITY, NAN};
    for (size_t i = 0; i < 2 * sizeof scales / sizeof *scales; i++) {
        struct image frame = i % 2 ? paint((struct picture){0}) : image_new(1, 1, 3);
        track_end(*state);
        track_anchor(*state, &frame, (struct affine){.xx = scales[i / 2], .yy = scales[i / 2]});
        track_follow(*state, &frame);
        struct sighting sighting = {.track = 1};
        track_measure(*state, &sighting);
        assert_true(sighting_is_sane(&sighting) && nod_progress(&sighting) < 1);
        image_free(&frame);
    }
}

int main(void)
{
#define track_test(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        track_test(a_flat_picture_travels_but_has_no_depth),
        track_test(a_nose_that_leads_the_way_is_a_nod),
        track_test(a_face_that_changes_in_one_place_has_not_nodded),
        track_test(a_cut_to_a_similar_still_is_no_nod),
        track_test(another_picture_ends_the_track),
        track_test(a_face_elsewhere_is_not_the_one_followed),
        track_test(unlit_frames_are_passed_over_but_darkness_ends_the_track),
        track_test(no_pose_or_frame_is_too_odd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
