/* A weights file is used only if it is whole, under its own name, and out of other users' reach. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/weights/files.h"
#include "common/weights/label.h"
#include "tests/support/testing.h"

enum { SAMPLE_BYTES = 1500, BLOCK_BYTES = 4096, STRANGER = 12345 };

static _Alignas(struct weights_label) uint8_t sample[SAMPLE_BYTES];
static struct error error;

static const char *folder(void)
{
    return scratch("networks");
}

static const char *sample_path(void)
{
    return scratch("networks/" NET_RECOGNISER);
}

static int write_sample(void **state)
{
    (void)state;
    umask(022);
    remove_tree(folder());
    assert_int_equal(mkdir(folder(), 0755), 0);
    memset(sample, 7, sizeof sample);
    label_write(sample, sizeof sample, NET_RECOGNISER);
    write_file(sample_path(), sample, sizeof sample);
    assert_true(network_file_check(folder(), NET_RECOGNISER, &error));
    return 0;
}

static void assert_refused(const char *cause)
{
    assert_false(network_file_check(folder(), NET_RECOGNISER, &error));
    assert_contains(error.text, folder());
    assert_contains(error.text, cause);
    assert_contains(error.text, "install wmlrc again");
}

static bool sample_is_present(void)
{
    struct network_files *files = network_files_open(folder());
    bool present = network_files_has(files, NET_RECOGNISER);
    network_files_close(files);
    return present;
}

static void every_flipped_bit_is_noticed(void **state)
{
    (void)state;
    for (size_t bit = 0; bit < 8 * sizeof sample; bit++) {
        sample[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(label_check(sample, sizeof sample, NET_RECOGNISER, &error));
        sample[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_true(label_check(sample, sizeof sample, NET_RECOGNISER, &error));
}

static void a_zeroed_block_anywhere_in_a_real_network_is_noticed(void **state)
{
    (void)state;
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++) {
        const char *name = network_file_names[i];
        assert_true(network_file_check(need_networks(), name, &error));
        size_t size;
        char *bytes = file_load(path_of("%s/%s", need_networks(), name), SIZE_MAX, &size, &error);
        for (size_t eighths = 8; eighths > 0; eighths--) {
            char kept[BLOCK_BYTES], *block = bytes + (size - BLOCK_BYTES) * eighths / 8;
            memcpy(kept, block, sizeof kept);
            memset(block, 0, sizeof kept);
            write_file(scratch("networks/%s", name), bytes, size);
            assert_false(network_file_check(folder(), name, &error));
            assert_contains(error.text, "damaged");
            memcpy(block, kept, sizeof kept);
        }
        free(bytes);
    }
}

static void each_other_fault_of_content_is_named(void **state)
{
    (void)state;
    write_file(sample_path(), sample, sizeof sample - 1);
    assert_refused("1499 bytes, not 1500");
    label_write(sample, sizeof sample, NET_PHOTO_FAR);
    write_file(sample_path(), sample, sizeof sample);
    assert_refused("another network");
    ((struct weights_label *)sample)->version = 2;
    write_file(sample_path(), sample, sizeof sample);
    assert_refused("format 2");
    assert_true(sample_is_present());
}

static void what_is_not_a_weights_file_is_refused_at_once(void **state)
{
    (void)state;
    write_text(sample_path(), "");
    assert_refused("not a weights file");
    write_text(sample_path(), "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\n");
    assert_refused("not a weights file");
    assert_int_equal(truncate(sample_path(), 1 << 30), 0);
    assert_refused("not a weights file");
    assert_int_equal(unlink(sample_path()), 0);
    assert_refused("No such file");
    assert_false(sample_is_present());
    assert_int_equal(mkfifo(sample_path(), 0600), 0);
    assert_refused("not a weights file");
    assert_int_equal(unlink(sample_path()), 0);
    assert_int_equal(mkdir(sample_path(), 0700), 0);
    assert_refused("not a weights file");
}

static void a_change_to_the_file_is_refused_before_the_check_and_unseen_after_it(void **state)
{
    (void)state;
    struct network_files *files = network_files_open(folder());
    struct pages copy, later;
    assert_true(network_files_read(files, NET_RECOGNISER, &copy, &error));
    assert_int_equal(truncate(sample_path(), 100), 0);
    assert_false(network_files_read(files, NET_RECOGNISER, &later, &error));
    assert_int_equal(truncate(sample_path(), sizeof sample), 0);
    assert_false(network_files_read(files, NET_RECOGNISER, &later, &error));
    network_files_close(files);
    assert_memory_equal(copy.bytes, sample, sizeof sample);
    pages_free(&copy);
}

static void need_root(void)
{
    if (geteuid() != 0)
        skip();
}

static void a_file_or_folder_that_another_user_could_change_is_refused(void **state)
{
    (void)state;
    need_root();
    static const struct {
        uid_t owner;
        gid_t group;
        mode_t mode;
    } cases[] = {{0, 0, 0757}, {0, 0, 01777}, {0, STRANGER, 0775}, {STRANGER, 0, 0555}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *path = i % 2 ? folder() : sample_path();
        assert_int_equal(chown(path, cases[i / 2].owner, cases[i / 2].group), 0);
        assert_int_equal(chmod(path, cases[i / 2].mode), 0);
        assert_refused(path_of("%s (owner %u", path, cases[i / 2].owner));
        assert_contains(error.text, "chmod go-w");
        assert_true(sample_is_present());
        assert_int_equal(chown(path, 0, 0) | chmod(path, 0755), 0);
        assert_true(network_file_check(folder(), NET_RECOGNISER, &error));
    }
}

static void a_link_is_judged_by_the_file_that_it_leads_to(void **state)
{
    (void)state;
    assert_int_equal(rename(sample_path(), scratch("elsewhere")), 0);
    assert_int_equal(symlink(scratch("elsewhere"), sample_path()), 0);
    assert_true(network_file_check(folder(), NET_RECOGNISER, &error));
    assert_int_equal(chmod(scratch("elsewhere"), 0666), 0);
    assert_refused("another user");
}

static void files_opened_by_root_are_read_by_an_account_that_could_not_open_them(void **state)
{
    (void)state;
    need_root();
    assert_int_equal(chmod(sample_path(), 0600), 0);
    struct network_files *files = network_files_open(folder());
    pid_t child = fork();
    if (child == 0) {
        struct pages copy;
        _exit(setuid(STRANGER) != 0 || network_file_check(folder(), NET_RECOGNISER, &error) ||
              !network_files_read(files, NET_RECOGNISER, &copy, &error));
    }
    network_files_close(files);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void)
{
#define TEST(function) cmocka_unit_test_setup(function, write_sample)
    const struct CMUnitTest tests[] = {
        TEST(every_flipped_bit_is_noticed),
        TEST(a_zeroed_block_anywhere_in_a_real_network_is_noticed),
        TEST(each_other_fault_of_content_is_named),
        TEST(what_is_not_a_weights_file_is_refused_at_once),
        TEST(a_change_to_the_file_is_refused_before_the_check_and_unseen_after_it),
        TEST(a_file_or_folder_that_another_user_could_change_is_refused),
        TEST(a_link_is_judged_by_the_file_that_it_leads_to),
        TEST(files_opened_by_root_are_read_by_an_account_that_could_not_open_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
