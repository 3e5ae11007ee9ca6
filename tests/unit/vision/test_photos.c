/* Photos as people have them. */
#include <fcntl.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/folder.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "vision/camera/camera.h"
#include "vision/image/codec.h"

enum { WIDTH = 256, HEIGHT = 96 };

#define LITERAL(text) ((struct bytes){(uint8_t[]){text}, sizeof(text) - 1})

static struct image decoded(struct bytes file, int enough_side)
{
    struct image image;
    struct error error;
    if (!image_decode(file.data, file.size, enough_side, &image, &error))
        fail_msg("%s", error.text);
    return image;
}

static void assert_holds_card(struct bytes file, int channels)
{
    struct image image = decoded(file, IMAGE_FRAME_SIDE);
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.channels, channels);
    assert_card(&image);
    image_free(&image);
    free(file.data);
}

static void assert_refused(struct bytes file, const char *cause)
{
    struct image image;
    struct error error;
    assert_false(image_decode(file.data, file.size, IMAGE_FRAME_SIDE, &image, &error));
    assert_null(image.pixels);
    assert_contains(error.text, cause);
}

static struct bytes card_jpeg(struct jpeg_style style)
{
    struct image card = card_new(WIDTH, HEIGHT);
    struct bytes file = pack_jpeg(&card, style);
    image_free(&card);
    return file;
}

static void pack_png_row(const uint8_t *rgb, int type, int depth, png_color *palette, uint8_t *out)
{
    for (int x = 0; x < WIDTH; x++, rgb += 3) {
        uint8_t samples[4] = {image_luma(rgb), UINT8_MAX, 0, UINT8_MAX};
        int count = type & PNG_COLOR_MASK_ALPHA ? 2 : 1;
        if (type == PNG_COLOR_TYPE_PALETTE) {
            palette[samples[0]] = (png_color){rgb[0], rgb[1], rgb[2]};
        } else if (type & PNG_COLOR_MASK_COLOR) {
            memcpy(samples, rgb, 3);
            count += 2;
        }
        if ((type & PNG_COLOR_MASK_ALPHA) && image_luma(rgb) == UINT8_MAX)
            memset(samples, 0, sizeof samples); /* white, as transparent black */
        for (int i = 0; i < count * depth / 8; i++)
            *out++ = samples[i * 8 / depth];
    }
}

static struct bytes card_png(int type, int depth, int interlace)
{
    static uint8_t samples[HEIGHT][WIDTH * 8];
    uint8_t *rows[HEIGHT];
    png_color palette[PNG_MAX_PALETTE_LENGTH] = {0};
    struct image card = card_new(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        pack_png_row(card.pixels + y * WIDTH * 3, type, depth, palette, rows[y] = samples[y]);
    image_free(&card);

    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlace, 0, 0);
    if (type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, PNG_MAX_PALETTE_LENGTH);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return (struct bytes){(uint8_t *)data, size};
}

static void every_kind_of_jpeg_is_read(void **state)
{
    (void)state;
    assert_holds_card(card_jpeg((struct jpeg_style){0}), 3);
    assert_holds_card(card_jpeg((struct jpeg_style){.progressive = true}), 3);
    assert_holds_card(card_jpeg((struct jpeg_style){.cmyk = true}), 3);
    assert_holds_card(card_jpeg((struct jpeg_style){.orientation = 99}), 3);

    struct bytes file = card_jpeg((struct jpeg_style){.without_tables = true});
    assert_null(memmem(file.data, file.size, "\xff\xc4", 2));
    file.size -= 2; /* its end marker */
    assert_holds_card(file, 3);
}

static void a_photo_stands_upright_by_its_exif_tag(void **state)
{
    (void)state;
    /* The stored corners that EXIF puts at the top left and the top right. */
    static const uint8_t top_corners[][2] = {[1] = {0, 1}, {1, 0}, {3, 2}, {2, 3},
                                             {0, 2},       {2, 0}, {3, 1}, {1, 3}};
    struct image stored =
        image_resize(&(struct image){2, 2, 1, (uint8_t[]){0, 64, 128, 192}}, 64, 32);
    for (int tag = 1; tag <= 8; tag++) {
        struct bytes file = pack_jpeg(&stored, (struct jpeg_style){.orientation = tag});
        struct image image = decoded(file, IMAGE_FULL_SIZE);
        assert_int_equal(image.width, tag <= 4 ? 64 : 32);
        assert_int_equal((image.pixels[0] + 32) / 64, top_corners[tag][0]);
        assert_int_equal((image.pixels[image.width - 1] + 32) / 64, top_corners[tag][1]);
        image_free(&image);
        free(file.data);
    }
    image_free(&stored);
}

static void fifty_megapixels_come_out_small(void **state)
{
    (void)state;
    struct image image = card_new(8192, 6144);
    struct bytes file = pack_jpeg(&image, (struct jpeg_style){0});
    image_replace(&image, decoded(file, IMAGE_FRAME_SIDE));
    assert_in_range(image.width, IMAGE_FRAME_SIDE, 2 * IMAGE_FRAME_SIDE - 1);
    assert_card(&image);
    image_free(&image);
    free(file.data);
}

static void every_kind_of_png_is_read(void **state)
{
    (void)state;
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    for (int interlace = PNG_INTERLACE_NONE; interlace <= PNG_INTERLACE_ADAM7; interlace++) {
        assert_holds_card(card_png(PNG_COLOR_TYPE_PALETTE, 8, interlace), 3);
        for (size_t i = 0; i < COUNT_OF(types); i++)
            for (int depth = 8; depth <= 16; depth += 8)
                assert_holds_card(card_png(types[i], depth, interlace),
                                  types[i] & PNG_COLOR_MASK_COLOR ? 3 : 1);
    }
}

static void an_interlaced_png_has_the_pixels_of_a_plain_one(void **state)
{
    (void)state;
    struct image plain, interlaced;
    struct error error;
    assert_true(image_load(need_face("../cases/basn2c16.png"), IMAGE_FULL_SIZE, &plain, &error));
    assert_true(
        image_load(need_face("../cases/basi2c16.png"), IMAGE_FULL_SIZE, &interlaced, &error));
    assert_int_equal(image_size(&plain), image_size(&interlaced));
    assert_memory_equal(plain.pixels, interlaced.pixels, image_size(&plain));
    image_free(&plain);
    image_free(&interlaced);
}

static void a_saved_png_loads_unchanged_or_shrunk(void **state)
{
    (void)state;
    struct image card = card_new(WIDTH, HEIGHT), image;
    struct error error;
    assert_true(image_save_png(scratch("card.png"), &card, &error));
    assert_true(image_load(scratch("card.png"), IMAGE_FULL_SIZE, &image, &error));
    assert_memory_equal(image.pixels, card.pixels, image_size(&card));
    image_free(&image);
    assert_true(image_load(scratch("card.png"), WIDTH / 2 - 1, &image, &error));
    assert_int_equal(image.width, WIDTH / 2);
    assert_false(image_save_png(scratch("nowhere/card.png"), &card, &error));
    assert_contains(error.text, "nowhere/card.png: No such file");
    image_free(&image);
    image_free(&card);
}

static void every_kind_of_pgm_and_ppm_is_read(void **state)
{
    (void)state;
    const struct bytes files[] = {
        LITERAL("P5 3 1 255\n\x0a\x33\xff"),
        LITERAL("P5\r\n# from Windows\r\n3 1\r\n255\r\n\x0a\x33\xff"),
        LITERAL("P5\n3# width\n1\n65535\n\x0a\x0a\x33\x33\xff\xff"),
        LITERAL("P6\n1 1\n1023\n\x00\x28\x00\xcd\x03\xff"),
        LITERAL("P2\n3 1\n100\n4 # dark\n 20\t100"),
        LITERAL("P3\n1 1\n255\n10 51 255\n"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct image image = decoded(files[i], IMAGE_FULL_SIZE);
        assert_int_equal(image_size(&image), 3);
        assert_memory_equal(image.pixels, "\x0a\x33\xff", 3);
        image_free(&image);
    }
}

static void a_refusal_names_its_cause(void **state)
{
    (void)state;
    assert_refused(LITERAL(""), "empty");
    assert_refused(LITERAL("Dear diary"), "not a " PHOTO_FORMATS);
    assert_refused(LITERAL("RIFF....WEBPVP8 "), "WebP cannot be read without the plugin");
    assert_refused(LITERAL("GIF89a"), "GIF is not supported");
    assert_refused(LITERAL("P5 20000 20000 255\n"), "limit of 128 megapixels");
    assert_refused(LITERAL("P5 65536 65536 255\n"), "limit of 128 megapixels");
    assert_refused(LITERAL("P5 0 1 255\n"), "no pixels");
    assert_refused(LITERAL("P5 1 1 0\n."), "white level is 0");
    assert_refused(LITERAL("P5 -1 1 255\n."), "malformed");
    assert_refused(LITERAL("P5 4294967297 1 255\n."), "malformed");
    assert_refused(LITERAL("P6 1 1 255\n.."), "cut short");
    assert_refused(LITERAL("P2 2 1 255\n100 "), "cut short");
}

static void an_oversized_jpeg_is_refused_by_its_header(void **state)
{
    (void)state;
    struct bytes file = card_jpeg((struct jpeg_style){.progressive = true, .cmyk = true});
    uint8_t *header = memmem(file.data, file.size, "\xff\xc2", 2);
    assert_non_null(header);
    header[5] = header[7] = 10000 / 256;
    assert_refused(file, "too large for a progressive JPEG");
    header[5] = header[7] = 20000 / 256;
    assert_refused(file, "limit of 128 megapixels");
    free(file.data);
}

static void an_oversized_file_is_refused_by_name(void **state)
{
    (void)state;
    struct image image;
    struct error error;
    write_text(scratch("huge.jpg"), "");
    assert_int_equal(truncate(scratch("huge.jpg"), IMAGE_FILE_BYTES_MAX + 1), 0);
    assert_false(image_load(scratch("huge.jpg"), IMAGE_FRAME_SIDE, &image, &error));
    assert_contains(error.text, "huge.jpg: larger than the limit");
}

static void damaged_files_are_refused_or_read_in_silence(void **state)
{
    (void)state;
    struct bytes files[] = {card_jpeg((struct jpeg_style){.orientation = 6}),
                            card_jpeg((struct jpeg_style){.progressive = true}),
                            card_png(PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t size = 8; size < files[i].size - 16; size += 7)
            assert_refused((struct bytes){files[i].data, size}, "cut short");

    int kept = dup(STDERR_FILENO), heard = creat(scratch("stderr"), 0600);
    dup2(heard, STDERR_FILENO);
    struct random random = {1};
    for (size_t trial = 0; trial < 900; trial++) {
        struct bytes file = files[trial % COUNT_OF(files)];
        uint8_t *victim = file.data + random_below(&random, (int)file.size), sound = *victim;
        *victim = (uint8_t)random_next(&random);
        struct image image;
        struct error error;
        image_decode(file.data, file.size, IMAGE_FRAME_SIDE, &image, &error);
        image_free(&image);
        *victim = sound;
    }
    dup2(kept, STDERR_FILENO);
    assert_int_equal(lseek(heard, 0, SEEK_END), 0);
    close(kept);
    close(heard);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        free(files[i].data);
}

static int open_next(void *context)
{
    struct photo_paths *left = context;
    if (left->count == 0)
        return -1;
    left->count--;
    return file_open(*left->paths++);
}

static void a_folder_plays_in_order_past_strays_and_bad_photos(void **state)
{
    (void)state;
    assert_int_equal(mkdir(scratch("album"), 0700) | mkdir(scratch("album/old.jpg"), 0700), 0);
    assert_int_equal(mkfifo(scratch("album/pipe.png"), 0600), 0);
    write_text(scratch("album/10.pgm"), "P2 1 1 255 10");
    write_text(scratch("album/2.JPG"), "P2 1 1 255 2");
    write_text(scratch("album/3.HEIC"), "....ftypheic");
    write_text(scratch("album/._2.JPG"), "resource fork");
    write_text(scratch("album/Thumbs.db"), "thumbnails");
    struct photo_paths photos = {0};
    struct error error;
    assert_false(photo_paths_add_folder(&photos, scratch("absent"), &error));
    assert_contains(error.text, "absent: No such file");
    assert_true(photo_paths_add_folder(&photos, scratch("album/"), &error));
    assert_int_equal(photos.passed_over_count, 3);
    assert_string_equal(photos.passed_over[0], scratch("album/Thumbs.db"));

    struct photo_paths left = photos;
    struct camera *camera = camera_from_photos(open_next, &left, IMAGE_FRAME_SIDE);
    struct image frame;
    assert_int_equal(camera->next(camera, 0, &frame, &error), CAMERA_ENDED);
    assert_int_equal(camera->next(camera, INFINITY, &frame, &error), CAMERA_OK);
    assert_int_equal(frame.pixels[0], 2);
    image_free(&frame);
    assert_int_equal(camera->next(camera, INFINITY, &frame, &error), CAMERA_BAD_PHOTO);
    assert_contains(error.text, "HEIC");
    assert_int_equal(camera->next(camera, INFINITY, &frame, &error), CAMERA_OK);
    assert_int_equal(frame.pixels[0], 10);
    image_free(&frame);
    assert_int_equal(camera->next(camera, INFINITY, &frame, &error), CAMERA_ENDED);
    camera->close(camera);
    photo_paths_free(&photos);
}

static void jpegs_that_are_read_together_keep_their_order_and_their_errors(void **state)
{
    (void)state;
    static const char *const names[] = {"1.jpg", "2.jpg", "3.jpg", "4.jpg", "5.jpg", "6.jpg"};
    assert_int_equal(mkdir(scratch("pairs"), 0700), 0);
    struct error error;
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        struct image card = card_new(WIDTH + 16 * i, HEIGHT);
        struct bytes file = pack_jpeg(&card, (struct jpeg_style){0});
        char *path = formatted("%s/%s", scratch("pairs"), names[i]);
        assert_true(
            file_replace(path, file.data, i == 2 ? file.size / 2 : file.size, 0600, &error));
        free(path);
        free(file.data);
        image_free(&card);
    }
    struct photo_paths photos = {0};
    assert_true(photo_paths_add_folder(&photos, scratch("pairs"), &error));
    struct photo_paths left = photos;
    struct camera *camera = camera_from_photos(open_next, &left, IMAGE_FRAME_SIDE);
    for (int i = 0; i < (int)COUNT_OF(names) - 1; i++) {
        struct image frame;
        assert_int_equal(camera->next(camera, INFINITY, &frame, &error),
                         i == 2 ? CAMERA_BAD_PHOTO : CAMERA_OK);
        assert_int_equal(frame.width, i == 2 ? 0 : WIDTH + 16 * i);
        image_free(&frame);
    }
    camera->close(camera);
    photo_paths_free(&photos);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_jpeg_is_read),
        cmocka_unit_test(a_photo_stands_upright_by_its_exif_tag),
        cmocka_unit_test(fifty_megapixels_come_out_small),
        cmocka_unit_test(every_kind_of_png_is_read),
        cmocka_unit_test(an_interlaced_png_has_the_pixels_of_a_plain_one),
        cmocka_unit_test(a_saved_png_loads_unchanged_or_shrunk),
        cmocka_unit_test(every_kind_of_pgm_and_ppm_is_read),
        cmocka_unit_test(a_refusal_names_its_cause),
        cmocka_unit_test(an_oversized_jpeg_is_refused_by_its_header),
        cmocka_unit_test(an_oversized_file_is_refused_by_name),
        cmocka_unit_test(damaged_files_are_refused_or_read_in_silence),
        cmocka_unit_test(a_folder_plays_in_order_past_strays_and_bad_photos),
        cmocka_unit_test(jpegs_that_are_read_together_keep_their_order_and_their_errors),
    };
    image_formats_load("/nonexistent"); /* these formats must work without the plugin */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
