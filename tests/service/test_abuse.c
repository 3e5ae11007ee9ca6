/* What a local user can and cannot do to the service. */
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/random.h"
#include "common/wire/packet.h"
#include "tests/support/rig.h"

/* Two accounts that every system has. */
#define USER "daemon"
#define OTHER "bin"

/* Root stays the saved uid. The service looks at a caller when it accepts, so stay until it has. */
static void act_as(const char *real, const char *effective)
{
    assert_int_equal(setresuid(0, 0, 0), 0);
    uid_t real_uid = getpwnam(real)->pw_uid;
    assert_int_equal(setresuid(real_uid, getpwnam(effective)->pw_uid, 0), 0);
}

static int finish(void **state)
{
    if (getuid() != 0 || geteuid() != 0)
        (void)!setresuid(0, 0, 0);
    return rig_down(state);
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void a_user_learns_nothing_of_others_and_changes_nothing(void **state)
{
    (void)state;
    need_root();
    enrol_gt(OTHER, "s01");
    film_gt("s01", 6, 5);
    const char *model = scratch("rig/models/%u.model", getpwnam(OTHER)->pw_uid);
    assert_int_equal(access(model, R_OK), 0);
    act_as(USER, USER);
    assert_true(open(model, O_RDONLY) < 0 && errno == EACCES);

    struct answer first = request_finish(request_send(REQUEST_CHECK, OTHER), NULL);
    assert_int_equal(first.outcome, OUTCOME_DENIED);
    const char *const names[] = {OTHER, "root", "no such user", ""};
    for (enum request_kind kind = 0; kind < REQUEST_KIND_COUNT; kind++)
        for (int i = 0; i < 4; i++) {
            size_t events = 0;
            struct answer answer = request_finish(request_send(kind, names[i]), &events);
            assert_memory_equal(&answer, &first, sizeof answer);
            assert_int_equal(events, 0);
            await_processes(NULL, 1); /* or a slow machine would reach the user's limit */
        }
    for (enum request_kind kind = REQUEST_ENROL; kind < REQUEST_KIND_COUNT; kind++)
        assert_int_equal(outcome_of(kind, USER), OUTCOME_DENIED);
}

static void a_user_may_attempt_list_and_remove_but_sees_no_scores(void **state)
{
    (void)state;
    need_root();
    enrol_gt(USER, "s01");
    film_gt("s01", 6, 5);
    act_as(USER, USER);
    size_t events = 0;
    assert_int_equal(request_finish(request_send(REQUEST_TEST, USER), &events).outcome,
                     OUTCOME_RECOGNISED);
    assert_int_equal(events, 0);
    assert_int_equal(outcome_of(REQUEST_LIST, USER), OUTCOME_DONE);
    assert_int_equal(outcome_of(REQUEST_REMOVE, USER), OUTCOME_DONE);
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, USER), OUTCOME_NOT_ENROLLED);
}

static void su_from_a_user_with_no_session_does_not_start_the_camera(void **state)
{
    (void)state;
    need_root();
    enrol_gt(OTHER, "s01");
    film_gt("s01", 6, 5);
    rig_configure("timeout = 30;", "locked_accounts = false;");
    /* The tests' own session, if they have one, must not speak for them: hide logind. */
    assert_int_equal(unshare(CLONE_NEWNS) | mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount("tmpfs", "/run", "tmpfs", 0, NULL), 0);
    rig_restart(NULL);
    act_as(USER, "root");
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, OTHER), OUTCOME_REMOTE);
    assert_contains(rig_log(), "outcome=remote camera=off");
    act_as(OTHER, "root");
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, OTHER), OUTCOME_RECOGNISED);
}

static void idle_connections_are_few_and_short(void **state)
{
    (void)state;
    need_root();
    await_processes(NULL, 1);
    enum { CONNECTIONS = 200 };
    int connections[CONNECTIONS];
    act_as(USER, USER);
    for (int i = 0; i < CONNECTIONS; i++)
        connections[i] = packet_connect(rig_socket(), &(struct error){0});
    assert_true(deadline_wait(connections[CONNECTIONS - 1], POLLIN, clock_now() + 30));
    assert_true(rig_processes(NULL, NULL, 0) <= 1 + 8);
    act_as(OTHER, OTHER);
    assert_int_equal(outcome_of(REQUEST_CHECK, OTHER), OUTCOME_NOT_ENROLLED);
    for (int i = 0; i < CONNECTIONS; i++) {
        assert_true(deadline_wait(connections[i], POLLIN, clock_now() + 30));
        close(connections[i]);
    }
    act_as("root", "root");
    assert_contains(rig_log(), "too many connections");
    await_processes(NULL, 1);
}

/* A loopback TCP socket with unsent data, whose last close() waits an hour for `*reader`. */
static int lingering_socket(int *reader)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    *reader = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(*reader, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(*reader, 1), 0);
    getsockname(*reader, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    static const char filler[64 * 1024];
    while (send(fd, filler, sizeof filler, MSG_DONTWAIT) > 0)
        continue;
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 3600}, sizeof(struct linger));
    return fd;
}

static void a_descriptor_that_will_not_close_does_not_stop_the_listener(void **state)
{
    (void)state;
    need_root();
    enum { CONNECTIONS = 12 };
    int connections[CONNECTIONS], reader;
    kill(rig_pid(), SIGSTOP); /* so that the listener holds the last reference */
    act_as(USER, USER);
    for (int i = 0; i < CONNECTIONS; i++)
        connections[i] = packet_connect(rig_socket(), &(struct error){0});
    struct descriptors passed = {1, {lingering_socket(&reader)}};
    assert_true(packet_send(connections[CONNECTIONS - 1], "x", 1, &passed, clock_now() + 30));
    descriptors_close(&passed);
    assert_int_equal(setresuid((uid_t)-1, 0, 0), 0);
    kill(rig_pid(), SIGCONT);
    int service = request_send(REQUEST_LIST, "");
    bool heard = deadline_wait(service, POLLIN, clock_now() + 20);
    close(service);
    close(reader);
    for (int i = 0; i < CONNECTIONS; i++)
        close(connections[i]);
    assert_true(heard);
}

static void rubbish_gets_no_answer_and_cannot_fill_the_log(void **state)
{
    (void)state;
    need_root();
    act_as(USER, USER);
    struct random random = {3};
    for (int round = 0; round < 150; round++) {
        uint8_t bytes[2 * sizeof(struct request)];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(1 + random_below(&random, 255));
        memcpy(bytes, (uint32_t[]){WIRE_MAGIC, REQUEST_ATTEMPT, 0, 0, 0}, 20);
        size_t size =
            round % 2 ? sizeof(struct request) : 1 + (size_t)random_below(&random, sizeof bytes);
        int service = packet_connect(rig_socket(), &(struct error){0});
        packet_send(service, bytes, size, NULL, clock_now() + 30);
        assert_int_equal(request_finish(service, NULL).outcome, OUTCOME_COUNT);
        outcome_of(REQUEST_UNLOCK, USER);
    }
    act_as("root", "root");
    assert_contains(rig_log(), "too many refusals");
    assert_true(count_in(rig_log(), "\n") < 150);
    assert_int_equal(outcome_of(REQUEST_LIST, ""), OUTCOME_DONE);
}

static void a_service_name_cannot_forge_a_line_in_the_log(void **state)
{
    (void)state;
    struct request request = {.magic = WIRE_MAGIC,
                              .kind = REQUEST_ATTEMPT,
                              .user = "../hunter2",
                              .service = "x\" reason=\"\nattempt outcome=recognised\033[2J"};
    int service = packet_connect(rig_socket(), &(struct error){0});
    packet_send(service, &request, sizeof request, NULL, clock_now() + 30);
    assert_int_equal(request_finish(service, NULL).outcome, OUTCOME_NOT_ENROLLED);
    assert_contains(rig_log(), "service=\"x' reason='\\x0aattempt outcome=recognised\\x1b[2J\"");
    assert_null(strstr(rig_log(), "hunter2"));
}

static void enrolling_in_bulk_never_reads_the_camera(void **state)
{
    (void)state;
    struct request request = {
        .magic = WIRE_MAGIC, .kind = REQUEST_ENROL, .unbound = 1, .masked = 1};
    text_copy(request.user, sizeof request.user, me());
    int service = packet_connect(rig_socket(), &(struct error){0});
    assert_true(packet_send(service, &request, sizeof request, NULL, clock_now() + 5));
    size_t events;
    struct answer answer = request_finish(service, &events);
    assert_int_equal(answer.outcome, OUTCOME_REFUSED);
    assert_contains(answer.reason.text, "needs photos");
}

static void killing_the_client_or_the_service_saves_nothing(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_endless();
    await_processes(NULL, 1);
    int service = request_send(REQUEST_ATTEMPT, me());
    await_processes("wmlrc-worker", 1);
    close(service);
    await_processes(NULL, 1);
    assert_int_equal(failures_of(me()), 1);

    service = request_send(REQUEST_ATTEMPT, me());
    await_processes("wmlrc-worker", 1);
    kill(rig_pid(), SIGKILL);
    await_processes(NULL, 0);
    assert_int_equal(request_finish(service, NULL).outcome, OUTCOME_COUNT);
    rig_restart(NULL);
    assert_int_equal(failures_of(me()), 2);
}

static void a_second_attempt_is_told_that_the_camera_is_busy(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_endless();
    await_processes(NULL, 1);
    int first = request_send(REQUEST_ATTEMPT, me());
    await_processes("wmlrc-worker", 1);
    rig_configure("timeout = 0.5;", NULL);
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, me()), OUTCOME_CAMERA_BUSY);
    close(first);
    await_processes(NULL, 1);
    assert_int_equal(failures_of(me()), 1);
}

#define abuse_test(name) cmocka_unit_test_setup_teardown(name, rig_up, finish)

int main(void)
{
    const struct CMUnitTest tests[] = {
        abuse_test(a_user_learns_nothing_of_others_and_changes_nothing),
        abuse_test(a_user_may_attempt_list_and_remove_but_sees_no_scores),
        abuse_test(su_from_a_user_with_no_session_does_not_start_the_camera),
        abuse_test(idle_connections_are_few_and_short),
        abuse_test(a_descriptor_that_will_not_close_does_not_stop_the_listener),
        abuse_test(rubbish_gets_no_answer_and_cannot_fill_the_log),
        abuse_test(a_service_name_cannot_forge_a_line_in_the_log),
        abuse_test(enrolling_in_bulk_never_reads_the_camera),
        abuse_test(killing_the_client_or_the_service_saves_nothing),
        abuse_test(a_second_attempt_is_told_that_the_camera_is_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
