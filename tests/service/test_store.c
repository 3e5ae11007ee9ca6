/* Models and tallies on disk. */
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "enrolld/owner.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"
#include "tests/support/rig.h"

static const struct account alice = {.uid = 1000, .name = "alice"};
static struct model model, loaded;
static struct error error;
static char folder[256];

/* Made-up numbers, of nobody's face. tests/data/format-1.model holds make_model(2, 5). */
static void make_model(uint32_t looks, int length)
{
    memset(&model, 0, sizeof model);
    model.uid = alice.uid;
    model.look_count = looks;
    text_copy(model.user, sizeof model.user, alice.name);
    for (uint32_t i = 0; i < looks; i++) {
        struct look *look = &model.looks[i];
        text_copy(look->label, sizeof look->label, path_of("look %u", i));
        text_copy(look->camera, sizeof look->camera, path_of("camera %u", i));
        memset(look->extractor, (int)i + 1, sizeof look->extractor);
        look->matcher = i % 2;
        look->enrolled_at = 5000000000 + i;
        look->photo_check = i % 2 == 0;
        look->spectrum = look->photo_check ? SPECTRUM_COLOUR : SPECTRUM_UNKNOWN;
        look->photo_baseline = 6.5F - (float)i;
        look->sample_count = 3 + i;
        for (uint32_t sample = 0; sample < look->sample_count; sample++)
            for (int k = 0; k < length; k++)
                look->samples[sample][k] = (float)(k + 1) / 4 - (float)sample;
    }
}

static bool loads(void)
{
    memset(&loaded, 0, sizeof loaded);
    return store_read_model(folder, alice.uid, &loaded, &error);
}

static void save(void)
{
    assert_true(store_save_model(folder, &model, &error));
}

static int fresh_store(void **state)
{
    (void)state;
    text_copy(folder, sizeof folder, scratch("models"));
    remove_tree(folder);
    return store_prepare(folder, &error) ? 0 : -1;
}

static void the_largest_model_comes_back_whole_and_private(void **state)
{
    (void)state;
    make_model(LOOKS_MAX, SIGHTING_VALUES);
    for (int i = 0; i < LOOKS_MAX; i++) {
        struct look *look = &model.looks[i];
        look->sample_count = LOOK_SAMPLES_MAX;
        look->masked_count = LOOK_MASKED_MAX;
        memcpy(look->masked, look->samples[1], sizeof look->masked);
        look->spectrum = SPECTRUM_GREY;
        look->mode = (struct camera_mode){1, 2, 3};
    }
    save();
    assert_true(loads());
    assert_memory_equal(&loaded, &model, sizeof model);
    struct stat status;
    assert_int_equal(stat(scratch("models/1000.model"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_model_of_the_first_format_opens_whole(void **state)
{
    (void)state;
    size_t size;
    void *bytes = file_load("tests/data/format-1.model", MODEL_BYTES_MAX, &size, &error);
    assert_non_null(bytes);
    memset(&loaded, 0, sizeof loaded);
    assert_true(model_decode(bytes, size, &loaded, &error));
    free(bytes);
    make_model(2, 5);
    assert_memory_equal(&loaded, &model, sizeof model);
}

static void every_cut_and_every_flipped_bit_is_noticed(void **state)
{
    (void)state;
    make_model(2, 5);
    size_t size;
    uint8_t *bytes = model_encode(&model, &size);
    for (size_t cut = 0; cut < size; cut++)
        assert_false(model_decode(bytes, cut, &loaded, &error));
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(model_decode(bytes, size, &loaded, &error));
        assert_int_equal(loaded.look_count, 0);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    free(bytes);
    model.looks[1].samples[0][0] = NAN;
    save();
    assert_false(loads());
}

static void a_reused_uid_or_a_copied_file_inherits_nothing(void **state)
{
    (void)state;
    make_model(1, 5);
    save();
    assert_int_equal(owner_load_model(folder, &(struct account){.uid = 1000, .name = "bob"},
                                      &(struct credentials){0}, &loaded, &error),
                     OUTCOME_OTHER_ACCOUNT);
    assert_contains(error.text, "another name");
    assert_int_equal(rename(scratch("models/1000.model"), scratch("models/1001.model")), 0);
    assert_false(store_read_model(folder, 1001, &loaded, &error));
    assert_contains(error.text, "for uid 1000");
    assert_int_equal(loaded.look_count, 0);
}

static void files_that_others_could_reach_are_not_believed(void **state)
{
    (void)state;
    make_model(1, 5);
    save();
    assert_int_equal(chmod(scratch("models/1000.model"), 0644), 0);
    assert_false(loads());
    assert_contains(error.text, "mode 600");
    save();
    assert_int_equal(rename(scratch("models/1000.model"), scratch("elsewhere")), 0);
    assert_int_equal(symlink(scratch("elsewhere"), scratch("models/1000.model")), 0);
    assert_false(loads());
    assert_int_equal(chmod(folder, 0777), 0);
    assert_false(store_prepare(folder, &error));
}

/* Saves in a child that is killed at its nth stop on entering or leaving a system call.
 * Returns whether it got to the end first. */
static bool save_until(int stops)
{
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        raise(SIGSTOP);
        _exit(!store_save_model(folder, &model, &error));
    }
    int status;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status))
        if (stops-- == 0 || ptrace(PTRACE_SYSCALL, child, NULL, NULL) != 0)
            kill(child, SIGKILL);
    return status == 0;
}

static void a_kill_at_any_point_leaves_the_old_model_or_the_new(void **state)
{
    (void)state;
    unsigned seen[3] = {0};
    bool finished = false;
    for (int stops = 0; !finished; stops++) {
        assert_true(stops < 500);
        make_model(1, 3000);
        save();
        make_model(2, 3000);
        finished = save_until(stops);
        assert_true(loads());
        assert_in_range(loaded.look_count, 1, 2);
        make_model(loaded.look_count, 3000);
        assert_memory_equal(&loaded, &model, sizeof model);
        seen[loaded.look_count]++;
    }
    assert_true(seen[1] > 8 && seen[2] > 2);
}

static void a_full_disk_leaves_the_old_model(void **state)
{
    (void)state;
    need_root();
    assert_int_equal(unshare(CLONE_NEWNS) | mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount("tmpfs", folder, "tmpfs", 0, "size=100k,mode=700"), 0);
    make_model(1, 3000);
    save();
    make_model(2, 3000);
    bool saved = store_save_model(folder, &model, &error), whole = loads();
    bool litter = access(scratch("models/1000.model.new"), F_OK) == 0;
    umount(folder);
    assert_true(!saved && whole && !litter);
    assert_contains(error.text, "No space left");
    assert_int_equal(loaded.look_count, 1);
}

static void a_lock_starts_at_the_fifth_failure_and_doubles_to_an_hour(void **state)
{
    (void)state;
    const unsigned expected[] = {0, 0, 0, 0, 0, 30, 60, 120, 240, 480, 960, 1920, 3600, 3600};
    for (uint64_t failures = 0; failures < 14; failures++)
        assert_int_equal(tally_locked_seconds(&(struct tally){failures, 1000, 0}, 1000),
                         expected[failures]);
    assert_int_equal(tally_locked_seconds(&(struct tally){5000, 1000, 0}, 1000), 3600);
    assert_int_equal(tally_locked_seconds(&(struct tally){5, 1000, 0}, 1029.5), 1);
    assert_int_equal(tally_locked_seconds(&(struct tally){5, 1000, 0}, 1030), 0);
    assert_int_equal(tally_locked_seconds(&(struct tally){5, 1000, 0}, 0), 0);
}

static void nobody_gets_more_than_a_share_of_the_camera(void **state)
{
    (void)state;
    struct tally tally = {0};
    int used = 0, first_refusal = 0;
    for (int now = 0; now < 3600; now += 4) {
        if (tally_has_camera_time(&tally, now)) {
            tally_use_camera(&tally, 4, now + 4);
            used += 4;
        } else if (!first_refusal) {
            first_refusal = now;
        }
    }
    assert_in_range(first_refusal, 30, 60);
    assert_in_range(used, 3600 / 4, 3600 / 4 + 60);
}

static void a_damaged_tally_is_no_clean_slate(void **state)
{
    (void)state;
    struct tally tally;
    int fd = tally_open(folder, 1000, &tally, &error);
    assert_true(tally_write(fd, &(struct tally){.failures = 5}, &error));
    assert_true(tally_load(folder, 1000, &tally, &error) && tally.failures == 5);
    assert_int_equal(pwrite(fd, "", 1, 0), 1);
    close(fd);
    assert_false(tally_load(folder, 1000, &tally, &error));
    assert_contains(error.text, "wmlrc unlock");
    assert_true(tally_clear(folder, 1000, &error) && tally_load(folder, 1000, &tally, &error));
}

#define store_test(name) cmocka_unit_test_setup(name, fresh_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        store_test(the_largest_model_comes_back_whole_and_private),
        store_test(a_model_of_the_first_format_opens_whole),
        store_test(every_cut_and_every_flipped_bit_is_noticed),
        store_test(a_reused_uid_or_a_copied_file_inherits_nothing),
        store_test(files_that_others_could_reach_are_not_believed),
        store_test(a_kill_at_any_point_leaves_the_old_model_or_the_new),
        store_test(a_full_disk_leaves_the_old_model),
        store_test(a_lock_starts_at_the_fifth_failure_and_doubles_to_an_hour),
        store_test(nobody_gets_more_than_a_share_of_the_camera),
        store_test(a_damaged_tally_is_no_clean_slate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
