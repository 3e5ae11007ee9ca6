/* The plugin's formats. tests/data/cards holds the test card as Pillow saves it; the turned ones
 * lie on their side, with an orientation tag. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "enrolld/worker/sandbox.h"
#include "tests/support/card.h"
#include "tests/support/testing.h"
#include "vision/image/codec.h"

enum { WIDTH = 128, HEIGHT = 64, NOBODY = 65534 };

static const char *const cards[] = {
    "turned.png",  "turned.webp",      "turned.tiff",      "turned.avif",
    "turned.heic", "transparent.webp", "transparent.tiff", "palette.bmp",
};

static struct bytes card_file(const char *name)
{
    struct bytes file;
    struct error error;
    file.data = file_load(path_of("tests/data/cards/%s", name), 1 << 20, &file.size, &error);
    if (!file.data)
        fail_msg("%s", error.text);
    return file;
}

/* NULL if the file was decoded. */
static const char *refusal_of(const uint8_t *bytes, size_t size)
{
    static struct error error;
    struct image image;
    bool decoded = image_decode(bytes, size, IMAGE_PHOTO_SIDE, &image, &error);
    image_free(&image);
    return decoded ? NULL : error.text;
}

static void every_format_is_read_in_the_sandbox(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        struct bytes file = card_file(cards[i]);
        pid_t child = fork();
        if (child == 0) {
            struct error error;
            alarm(60);
            syscall(SYS_exit_group, !sandbox_drop_privileges(NOBODY, NOBODY, 5, &error) ||
                                        !sandbox_seal_for_photos(&error) ||
                                        refusal_of(file.data, file.size));
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (status != 0)
            fail_msg("%s: status %#x", cards[i], (unsigned)status);
        free(file.data);
    }
}

static void every_format_comes_out_upright_and_over_white(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        struct image image;
        struct error error;
        print_message("%s\n", cards[i]);
        if (!image_load(path_of("tests/data/cards/%s", cards[i]), IMAGE_PHOTO_SIDE, &image, &error))
            fail_msg("%s", error.text);
        assert_int_equal(image.width, WIDTH);
        assert_int_equal(image.height, HEIGHT);
        assert_card(&image);
        image_free(&image);
    }
}

static void a_file_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        struct bytes file = card_file(cards[i]);
        for (size_t tenths = 1; tenths < 8; tenths++)
            if (!refusal_of(file.data, file.size * tenths / 10))
                fail_msg("%zu tenths of %s were read", tenths, cards[i]);
        free(file.data);
    }
}

/* Sets the width and height that follow `marker`, at these offsets, to about 10,000. */
static void assert_refused_when_huge(const char *name, const char *marker, size_t width_byte,
                                     size_t height_byte)
{
    struct bytes file = card_file(name);
    uint8_t *header = memmem(file.data, file.size, marker, strlen(marker));
    assert_non_null(header);
    header[width_byte] = header[height_byte] = 10000 / 256;
    assert_contains(refusal_of(file.data, file.size), "limit of 70 megapixels");
    free(file.data);
}

static void an_oversized_picture_is_refused_by_its_header(void **state)
{
    (void)state;
    assert_refused_when_huge("palette.bmp", "BM", 19, 23);
    assert_refused_when_huge("turned.avif", "ispe", 10, 14);
}

static void damaged_files_are_refused_or_read_in_silence(void **state)
{
    (void)state;
    int kept = dup(STDERR_FILENO), heard = creat(scratch("stderr"), 0600);
    struct random random = {1};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        struct bytes file = card_file(cards[i]);
        dup2(heard, STDERR_FILENO);
        for (int round = 0; round < 30; round++) {
            uint8_t *victim = file.data + random_below(&random, (int)file.size), sound = *victim;
            *victim = (uint8_t)random_next(&random);
            refusal_of(file.data, file.size);
            *victim = sound;
        }
        dup2(kept, STDERR_FILENO);
        free(file.data);
    }
    assert_int_equal(lseek(heard, 0, SEEK_END), 0);
    close(kept);
    close(heard);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_read_in_the_sandbox),
        cmocka_unit_test(every_format_comes_out_upright_and_over_white),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
        cmocka_unit_test(an_oversized_picture_is_refused_by_its_header),
        cmocka_unit_test(damaged_files_are_refused_or_read_in_silence),
    };
    image_formats_load(build_folder());
    return cmocka_run_group_tests(tests, NULL, NULL);
}
