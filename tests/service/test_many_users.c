/* The store with many users: the index, and an import that is killed. The users are made up, and so
 * are their faces. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/random.h"
#include "core/archive.h"
#include "enrolld/store.h"
#include "tests/support/rig.h"

enum { USERS = 120, FIRST_UID = 70000 };

static struct model model;
static struct error error;

/* The accounts exist only in this program's own view of /etc/passwd. */
static void make_accounts(void)
{
    need_root();
    FILE *file = fopen(scratch("passwd"), "we");
    fputs("root:*:0:0::/:/bin/sh\nnobody:*:65534:65534::/:/bin/sh\n", file);
    for (int i = 0; i < USERS; i++)
        fprintf(file, "user%d:*:%d:100::/:/bin/sh\n", i, FIRST_UID + i);
    fclose(file);
    assert_int_equal(unshare(CLONE_NEWNS) | mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount(scratch("passwd"), "/etc/passwd", NULL, MS_BIND, NULL), 0);
    rig_restart(NULL);
    assert_true(store_prepare(scratch("rig/models"), &error));
}

static void make_model(int user, uint64_t face)
{
    struct random random = {face};
    model = (struct model){.uid = (uint32_t)(FIRST_UID + user), .look_count = 1};
    snprintf(model.user, sizeof model.user, "user%d", user);
    model.looks[0] = (struct look){.label = "a", .camera = "folder", .sample_count = 1};
    for (int i = 0; i < NETWORK_MODULES * NETWORK_MODULE_SIZE; i++)
        model.looks[0].samples[0][i] = 10 * random_normal(&random);
}

static void save_model(int user, uint64_t face)
{
    make_model(user, face);
    assert_true(store_save_model(scratch("rig/models"), &model, &error));
}

static bool index_holds(const char *text)
{
    size_t size;
    void *bytes = file_load(scratch("rig/models/all.index"), SIZE_MAX, &size, &error);
    assert_non_null(bytes);
    bool holds = memmem(bytes, size, text, strlen(text) + 1);
    free(bytes);
    return holds;
}

static void the_index_follows_every_change_to_a_model(void **state)
{
    (void)state;
    make_accounts();
    for (int i = 0; i < USERS; i++)
        save_model(i, (uint64_t)i);
    wmlrc("doctor");
    assert_null(strstr(said, "also matches"));
    assert_true(index_holds("user7"));

    save_model(7, 9);
    wmlrc("doctor");
    assert_contains(said, "a look of user7 also matches user9");
    save_model(9, 1000);
    wmlrc("doctor");
    assert_null(strstr(said, "also matches"));

    int fd = open(scratch("rig/models/%d.model", FIRST_UID + 3), O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(fd, "damage", 6, 5000), 6);
    close(fd);
    assert_int_equal(wmlrc("status"), 0);
    assert_contains(said, "Damaged:     user3\n");

    assert_int_equal(wmlrc("remove", "user7", "--yes"), 0);
    assert_false(index_holds("user7"));
    write_text(scratch("rig/models/all.index"), "damage");
    assert_int_equal(wmlrc("list"), 2);
    assert_contains(said, "user119\n  a ");
    assert_true(index_holds("user119"));
}

static size_t count_whole_models(void)
{
    size_t count;
    struct store_entry *files = store_list(scratch("rig/models"), &count);
    for (size_t i = 0; i < count; i++) {
        static struct model stored;
        int user = (int)files[i].uid - FIRST_UID;
        assert_true(store_read_model(scratch("rig/models"), files[i].uid, &stored, &error));
        make_model(user, (uint64_t)user);
        assert_true(stored.look_count == 1 && look_has_samples_of(stored.looks, model.looks));
    }
    free(files);
    return count;
}

/* Kills the request's process as soon as that user's model is being written. The lock holds it back
 * until it has been found, which can take longer than the whole import. */
static void import_until(int user)
{
    assert_true(store_prepare(scratch("rig/models"), &error));
    int lock = store_lock(scratch("rig/models"), LOCK_EX, &error);
    assert_true(lock >= 0);
    pid_t importer = fork();
    if (importer == 0)
        _exit(wmlrc("import", scratch("all.looks")));
    const char *owner = scratch("rig/models/%d.owner", FIRST_UID + user);
    pid_t pids[2];
    await_processes("enrolld", 2);
    size_t count = rig_processes("enrolld", pids, 2);
    flock(lock, LOCK_UN);
    close(lock);
    while (access(owner, F_OK) != 0 && waitpid(importer, NULL, WNOHANG) == 0)
        usleep(50);
    for (size_t i = 0; i < count && i < 2; i++)
        if (pids[i] != rig_pid())
            kill(pids[i], SIGKILL);
    waitpid(importer, NULL, 0);
    await_processes(NULL, 1);
}

static void a_killed_import_leaves_whole_models_and_can_be_run_again(void **state)
{
    (void)state;
    make_accounts();
    struct archive archive = {.file = fopen(scratch("all.looks"), "we")};
    archive_start(&archive);
    for (int i = 0; i < USERS; i++) {
        make_model(i, (uint64_t)i);
        archive_add(&archive, &model, false);
    }
    assert_true(archive_finish(&archive, &error));
    fclose(archive.file);

    size_t interrupted = 0;
    for (int user = 1; user < USERS; user += 10) {
        import_until(user);
        interrupted += count_whole_models() < USERS;
    }
    assert_true(interrupted > 0);
    assert_int_equal(wmlrc("import", scratch("all.looks")), 0);
    assert_int_equal(count_whole_models(), USERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_index_follows_every_change_to_a_model),
        rig_test(a_killed_import_leaves_whole_models_and_can_be_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
