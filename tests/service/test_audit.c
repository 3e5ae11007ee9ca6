/* The audit trail, as a journal would receive it. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/wire/packet.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"

static int journal;

/* In a /run of this program's own. */
static void listen_as_journal(void)
{
    struct sockaddr_un address;
    assert_int_equal(unshare(CLONE_NEWNS) | mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount("tmpfs", "/run", "tmpfs", 0, NULL), 0);
    assert_int_equal(mkdir("/run/systemd", 0755) | mkdir("/run/systemd/journal", 0755), 0);
    assert_true(packet_address("/run/systemd/journal/socket", &address, &(struct error){0}));
    journal = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    assert_int_equal(bind(journal, (struct sockaddr *)&address, sizeof address), 0);
    rig_restart(NULL);
}

/* The next entry has each of these fields. The service logs before it answers. */
#define expect_entry(...) check_entry((const char *[]){__VA_ARGS__, NULL})
static void check_entry(const char *const *fields)
{
    char entry[16384] = "\n";
    ssize_t size = recv(journal, entry + 1, sizeof entry - 2, 0);
    assert_true(size > 0);
    for (; *fields; fields++)
        assert_contains(entry, path_of("\nWMLRC_%s\n", *fields));
    assert_null(strstr(entry, "score"));
    assert_null(strstr(entry, "\nWMLRC_FORGED"));
}

static void logins_and_changes_are_told_field_by_field(void **state)
{
    (void)state;
    need_root();
    need_networks();
    listen_as_journal();
    setenv("DOAS_USER", "admin\nWMLRC_FORGED=1", 1);
    enrol_gt("root", "s01");
    expect_entry("EVENT=enrol", "OUTCOME=done", "USER=root", "LOOK=look-1", "CAMERA=folder",
                 "BY=admin\\x0aWMLRC_FORGED=1");
    setenv("DOAS_USER", "admin", 1);

    film_gt("s01", 6, 3);
    assert_int_equal(log_in(&(struct login){0}), PAM_SUCCESS);
    expect_entry("EVENT=attempt", "OUTCOME=recognised", "USER=root", "SERVICE=locker",
                 "LOOK=look-1", "CAMERA=folder", "COVER=bare", "CALLER=0");
    film_gt("s03", 6, 3);
    assert_int_equal(log_in(&(struct login){0}), PAM_AUTH_ERR);
    expect_entry("EVENT=attempt", "OUTCOME=not-recognised", "USER=root", "CAMERA=folder");

    assert_int_equal(wmlrc("off", "root"), 0);
    expect_entry("EVENT=pause", "USER=root", "BY=admin");
    assert_int_equal(wmlrc("export", scratch("looks")), 0);
    expect_entry("EVENT=export", "USER=root", "BY=admin");
    expect_entry("EVENT=export", "OUTCOME=done");
    assert_int_equal(wmlrc("remove", "root", "look-1", "--yes"), 0);
    expect_entry("EVENT=remove", "USER=root", "LOOK=look-1", "BY=admin");
    assert_int_equal(wmlrc("import", scratch("looks")), 0);
    expect_entry("EVENT=import", "USER=root", "LOOK=look-1", "CAMERA=folder", "BY=admin");
    close(journal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {rig_test(logins_and_changes_are_told_field_by_field)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
