/* Geometry against plain references, and what a frame says about its camera. */
#include <math.h>
#include <string.h>

#include "common/base/folder.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "vision/image/codec.h"
#include "vision/image/light.h"

static struct image noise_new(struct random *random)
{
    int width = 1 + random_below(random, 40), height = 1 + random_below(random, 40);
    struct image image = image_new(width, height, random_below(random, 2) ? 3 : 1);
    for (size_t i = 0; i < image_size(&image); i++)
        image.pixels[i] = (uint8_t)random_next(random);
    return image;
}

static int level_at(const struct image *image, int x, int y, int channel, int outside)
{
    int column = (int)fmin(fmax(x, 0), image->width - 1);
    int row = (int)fmin(fmax(y, 0), image->height - 1);
    if (outside != IMAGE_REPEAT_EDGE && (column != x || row != y))
        return outside;
    return image->pixels[(row * image->width + column) * image->channels + channel];
}

static double bilinear(const struct image *image, double x, double y, int channel, int outside)
{
    double sum = 0;
    for (int row = (int)floor(y); row <= floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= floor(x) + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   level_at(image, column, row, channel, outside);
    return sum;
}

/* Cuts each source pixel into so many pieces that every result pixel covers whole ones. */
static double area_mean(const struct image *from, const struct image *to, int x, int y, int channel)
{
    double sum = 0;
    for (int row = y * from->height; row < (y + 1) * from->height; row++)
        for (int column = x * from->width; column < (x + 1) * from->width; column++)
            sum += level_at(from, column / to->width, row / to->height, channel, 0);
    return sum / (from->width * from->height);
}

static void resizing_averages_areas_or_interpolates(void **state)
{
    (void)state;
    struct random random = {1};
    for (int trial = 0; trial < 100; trial++) {
        struct image from = noise_new(&random);
        bool grow = trial % 2;
        int width = (grow ? from.width : 1) + random_below(&random, from.width);
        int height = (grow ? from.height : 1) + random_below(&random, from.height);
        struct image to = image_resize(&from, width, height);
        for (int i = 0; i < (int)image_size(&to); i++) {
            int c = i % to.channels, x = i / to.channels % width, y = i / to.channels / width;
            double wanted =
                grow ? bilinear(&from, (x + 0.5) * from.width / width - 0.5,
                                (y + 0.5) * from.height / height - 0.5, c, IMAGE_REPEAT_EDGE)
                     : area_mean(&from, &to, x, y, c);
            assert_true(fabs(to.pixels[i] - wanted) < 0.51);
        }
        image_free(&from);
        image_free(&to);
    }
}

static void warping_samples_bilinearly_inside_and_out(void **state)
{
    (void)state;
    enum { SIDE = 30 };
    struct random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        struct image from = noise_new(&random);
        float r[6];
        for (int i = 0; i < 6; i++)
            r[i] = random_normal(&random);
        struct affine map = {r[0], r[1], 10 * r[2], r[3], r[4], 10 * r[5]};
        int outside = trial % 2 ? IMAGE_REPEAT_EDGE : trial;
        struct image to = image_warp(&from, SIDE, SIDE, map, outside);
        for (int i = 0; i < (int)image_size(&to); i++) {
            int pixel = i / to.channels, row = pixel / SIDE;
            double x = pixel % SIDE, y = row;
            double wanted = bilinear(&from, map.xx * x + map.xy * y + map.x0,
                                     map.yx * x + map.yy * y + map.y0, i % to.channels, outside);
            assert_true(fabs(to.pixels[i] - wanted) < 1.51);
        }
        image_free(&from);
        image_free(&to);
    }
}

static void a_senseless_warp_stays_outside_the_picture(void **state)
{
    (void)state;
    struct image card = card_new(16, 16);
    struct image to = image_warp(&card, 8, 8, (struct affine){NAN, 1e30F, NAN, 1, 0, INFINITY}, 7);
    for (size_t i = 0; i < image_size(&to); i++)
        assert_int_equal(to.pixels[i], 7);
    image_free(&to);
    image_free(&card);
}

static void turns_go_clockwise(void **state)
{
    (void)state;
    static const char *const turned[] = {"abcdef", "daebfc", "fedcba", "cfbead"};
    const struct image letters = {3, 2, 1, (uint8_t[]){"abcdef"}};
    for (int turns = 0; turns < 4; turns++) {
        struct image image = image_turn(&letters, turns);
        assert_int_equal(image.width, turns % 2 ? 2 : 3);
        assert_memory_equal(image.pixels, turned[turns], 6);
        image_free(&image);
    }
}

static void colour_becomes_grey_and_back(void **state)
{
    (void)state;
    struct image image =
        image_convert(&(struct image){2, 1, 3, (uint8_t[]){255, 0, 0, 9, 9, 9}}, 1);
    image_replace(&image, image_convert(&image, 3));
    assert_memory_equal(image.pixels, ((uint8_t[]){76, 76, 76, 9, 9, 9}), 6);
    image_free(&image);
}

static void a_small_face_in_the_dark_is_lit_but_a_lamp_is_not(void **state)
{
    (void)state;
    struct image frame = image_new(640, 480, 1);
    memset(frame.pixels, 16, image_size(&frame));
    for (int y = 20; y < 60; y++)
        memset(frame.pixels + y * 640 + 20, 255, 40);
    assert_false(image_is_lit(&frame));
    for (int y = 180; y < 300; y++)
        memset(frame.pixels + y * 640 + 270, 60, 100);
    assert_true(image_is_lit(&frame));
    image_free(&frame);
}

struct rendering {
    float saturation, gains[3], noise;
};

static bool varies_in_hue_when(const struct image *photo, struct rendering how)
{
    struct random random = {3};
    struct image copy = image_convert(photo, 3);
    for (uint8_t *pixel = copy.pixels; pixel < copy.pixels + image_size(&copy); pixel += 3) {
        float luma = image_luma(pixel);
        for (int c = 0; c < 3; c++) {
            float level = (luma + how.saturation * ((float)pixel[c] - luma)) * how.gains[c];
            level += random_uniform(&random, -how.noise, how.noise);
            pixel[c] = (uint8_t)fminf(fmaxf(level + 0.5F, 0), UINT8_MAX);
        }
    }
    bool varied = image_varies_in_hue(&copy);
    bool neutral = how.saturation == 0 && how.noise == 0 && how.gains[0] == how.gains[1];
    assert_int_equal(image_has_colour(&copy), !neutral);
    image_free(&copy);
    return varied;
}

static void assert_colour_is_told_from_tint(struct image *photo)
{
    assert_true(image_has_colour(photo));
    assert_true(varies_in_hue_when(photo, (struct rendering){1, {0.1F, 0.1F, 0.1F}, 3}));
    assert_true(varies_in_hue_when(photo, (struct rendering){0.25F, {1, 1, 1}, 0}));
    assert_true(varies_in_hue_when(photo, (struct rendering){1, {0.4F, 0.25F, 0.1F}, 0}));
    assert_false(varies_in_hue_when(photo, (struct rendering){0, {1, 1, 1}, 6}));
    assert_false(varies_in_hue_when(photo, (struct rendering){0, {1.1F, 0.9F, 1.2F}, 0}));
    assert_false(varies_in_hue_when(photo, (struct rendering){0, {1, 1, 1}, 0}));
    image_replace(photo, image_convert(photo, 1));
    assert_false(image_has_colour(photo));
    image_free(photo);
}

static void dim_or_dull_colour_counts_and_a_tint_does_not(void **state)
{
    (void)state;
    struct image card = card_new(320, 240);
    assert_colour_is_told_from_tint(&card);
}

static void colour_is_told_from_tint_in_real_photos(void **state)
{
    (void)state;
    struct photo_paths photos = {0};
    struct error error;
    assert_true(photo_paths_add_folder(&photos, need_face("gt/s01"), &error));
    assert_true(photos.count > 0);
    for (size_t i = 0; i < photos.count; i += 4) {
        struct image photo;
        assert_true(image_load(photos.paths[i], IMAGE_FULL_SIZE, &photo, &error));
        assert_colour_is_told_from_tint(&photo);
    }
    photo_paths_free(&photos);
}

static void a_wall_of_any_paint_is_no_sign_of_a_grey_camera(void **state)
{
    (void)state;
    static const float paints[][3] = {{1, 1, 1}, {1, 0.93F, 0.88F}, {0.5F, 0.7F, 1}};
    struct image wall = image_new(640, 480, 3);
    for (size_t i = 0; i < COUNT_OF(paints); i++) {
        uint8_t *pixel = wall.pixels;
        for (int y = 0; y < wall.height; y++)
            for (int x = 0; x < wall.width; x++)
                for (int c = 0; c < 3; c++)
                    *pixel++ = image_level(paints[i][c] *
                                           (200 - hypotf((float)x - 320, (float)y - 240) / 4));
        assert_true(image_has_colour(&wall));
    }
    image_free(&wall);
}

static void noise_is_measured_apart_from_shading(void **state)
{
    (void)state;
    struct random random = {1};
    struct image ramp = image_new(100, 100, 1);
    for (int noise = 0; noise <= 12; noise += 4) {
        for (int i = 0; i < 100 * 100; i++)
            ramp.pixels[i] =
                image_level((float)(50 + i % 100) + (float)noise * random_normal(&random));
        struct light light = image_light(&ramp, (struct region){0, 0, 100, 100});
        assert_float_equal(light.noise, (float)noise, 0.5F);
        assert_float_equal(light.mean, 99.5F, 0.5F);
        assert_float_equal(light.highlights, 139, 2);
        assert_float_equal(light.contrast, hypotf(28.3F, (float)noise), 0.5F);
    }
    image_free(&ramp);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resizing_averages_areas_or_interpolates),
        cmocka_unit_test(warping_samples_bilinearly_inside_and_out),
        cmocka_unit_test(a_senseless_warp_stays_outside_the_picture),
        cmocka_unit_test(turns_go_clockwise),
        cmocka_unit_test(colour_becomes_grey_and_back),
        cmocka_unit_test(a_small_face_in_the_dark_is_lit_but_a_lamp_is_not),
        cmocka_unit_test(dim_or_dull_colour_counts_and_a_tint_does_not),
        cmocka_unit_test(colour_is_told_from_tint_in_real_photos),
        cmocka_unit_test(a_wall_of_any_paint_is_no_sign_of_a_grey_camera),
        cmocka_unit_test(noise_is_measured_apart_from_shading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
