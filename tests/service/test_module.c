/* The PAM module, against a stand-in service that answers as each test tells it. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/wire/packet.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"

/* What the stand-in can do besides giving an outcome. */
enum { HANG = OUTCOME_COUNT, HANG_UP, RUBBISH, SHORT, LONG, WRONG_MAGIC, SIGNAL, SUSPEND };

static pid_t stand_in;
static int signal_to_send;
static bool needs_nod;

static void reply(int client, int how)
{
    struct {
        struct answer answer;
        char extra[4];
    } packet = {{.magic = WIRE_MAGIC + (how == WRONG_MAGIC),
                 .outcome = how < OUTCOME_COUNT ? (uint32_t)how : OUTCOME_RECOGNISED,
                 .timeout_ms = 500,
                 .nod = needs_nod,
                 .reason = {"because\n\033[2J"}},
                {0}};
    struct random random = {1};
    for (size_t i = 0; how == RUBBISH && i < sizeof packet; i++)
        ((uint8_t *)&packet)[i] = (uint8_t)random_next(&random);
    struct ucred peer;
    getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    if (how == SIGNAL || how == SUSPEND)
        kill(peer.pid, how == SIGNAL ? signal_to_send : SIGSTOP);
    if (how == SUSPEND)
        usleep(100 * 1000);
    if (how == HANG || how == SIGNAL)
        poll(&(struct pollfd){.fd = client}, 1, -1);
    else if (how != HANG_UP)
        send(client, &packet, sizeof packet.answer + (how == LONG) - (how == SHORT), MSG_NOSIGNAL);
    if (how == SUSPEND) {
        sleep(1);
        kill(peer.pid, SIGCONT);
    }
}

static int stop_serving(void **state)
{
    (void)state;
    if (stand_in > 0 && kill(stand_in, SIGKILL) == 0)
        waitpid(stand_in, NULL, 0);
    stand_in = 0;
    mkdir(scratch("rig"), 0755);
    unlink(rig_socket());
    unlink(scratch("attempted"));
    return 0;
}

static void serve_as(uid_t uid, int on_check, int on_attempt)
{
    stop_serving(NULL);
    struct sockaddr_un address;
    assert_true(packet_address(rig_socket(), &address, &(struct error){0}));
    int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    uid_t own = geteuid();
    assert_int_equal(seteuid(uid) | listen(listener, 4) | seteuid(own), 0);
    stand_in = fork();
    for (int client; stand_in == 0; close(client)) {
        struct request request = {0};
        client = accept(listener, NULL, NULL);
        packet_receive(client, &request, sizeof request, NULL, clock_now() + 5);
        if (request.kind == REQUEST_ATTEMPT)
            write_text(scratch("attempted"), "");
        reply(client, request.kind == REQUEST_CHECK ? on_check : on_attempt);
    }
    close(listener);
}

static void serve(int on_check, int on_attempt)
{
    serve_as(geteuid(), on_check, on_attempt);
}

static bool camera_was_asked_for(void)
{
    return access(scratch("attempted"), F_OK) == 0;
}

static void assert_password_works(struct login login, const char *logged)
{
    login.with_password = true;
    login.answers[0] = "wrong";
    assert_int_not_equal(log_in(&login), PAM_SUCCESS);
    login.answers[0] = PASSWORD;
    assert_int_equal(log_in(&login), PAM_SUCCESS);
    assert_int_equal(login.prompts, 1);
    assert_contains(login.logged, logged);
    assert_false(camera_was_asked_for());
}

static void enter_or_spaces_start_the_camera(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    struct login login = {.user = "alice"};
    assert_int_equal(log_in(&login), PAM_SUCCESS);
    assert_string_equal(login.shown, "Password for alice, or Enter for face: \nLooking...\n");
    assert_int_equal(login.credentials, PAM_SUCCESS);
    assert_int_equal(log_in(&(struct login){.answers = {"  "}}), PAM_SUCCESS);
}

static void the_user_is_told_when_a_nod_is_needed(void **state)
{
    (void)state;
    needs_nod = true;
    serve(OUTCOME_DONE, OUTCOME_NO_NOD);
    needs_nod = false;
    struct login login = {.user = "alice", .flags = (int)PAM_SILENT};
    assert_int_equal(log_in(&login), PAM_AUTH_ERR);
    assert_string_equal(login.shown, "Password for alice, or Enter and nod: \n");
    login = (struct login){.arguments = "prompt=never"};
    assert_int_equal(log_in(&login), PAM_AUTH_ERR);
    assert_contains(login.shown, "Looking; nod...");
}

static void a_typed_password_is_handed_on_and_the_camera_stays_off(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    assert_int_equal(log_in(&(struct login){.answers = {"x"}}), PAM_AUTHINFO_UNAVAIL);
    assert_password_works((struct login){0}, "");
    assert_password_works(
        (struct login){.before = "auth optional pam_exec.so expose_authtok quiet /bin/cat"}, "");
}

static void a_blank_answer_is_never_handed_on(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_LOCKED_OUT);
    struct login login = {.with_password = true, .answers = {" ", PASSWORD}};
    assert_int_equal(log_in(&login), PAM_SUCCESS);
    assert_int_equal(login.prompts, 2);
}

static void only_recognition_admits(void **state)
{
    (void)state;
    for (int how = 0; how <= WRONG_MAGIC; how++) {
        if (how == OUTCOME_RECOGNISED)
            continue;
        serve(OUTCOME_DONE, how);
        bool locked = how == OUTCOME_LOCKED_OUT;
        bool face = how >= OUTCOME_NOT_RECOGNISED && how <= OUTCOME_TOO_FAR;
        assert_int_equal(log_in(&(struct login){0}), locked ? PAM_MAXTRIES : PAM_AUTH_ERR);
        struct login never = {.arguments = "prompt=never"};
        assert_int_equal(log_in(&never), locked ? PAM_MAXTRIES
                                         : face ? PAM_AUTH_ERR
                                                : PAM_AUTHINFO_UNAVAIL);
        assert_int_equal(never.prompts, 0);
    }
}

static void an_impossible_login_says_nothing_unless_locked_out(void **state)
{
    (void)state;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (outcome == OUTCOME_DONE)
            continue;
        serve(outcome, OUTCOME_RECOGNISED);
        struct login login = {0};
        bool locked = outcome == OUTCOME_LOCKED_OUT;
        assert_int_equal(log_in(&login), locked ? PAM_MAXTRIES : PAM_AUTHINFO_UNAVAIL);
        assert_string_equal(login.shown, locked ? "Face login: because\\x0a\\x1b[2J\n" : "");
        assert_password_works(login, "");
    }
}

static void the_password_works_whatever_the_service_does(void **state)
{
    (void)state;
    assert_password_works((struct login){0}, "cannot reach the service");
    serve(HANG, HANG);
    assert_password_works((struct login){0}, "did not answer in time");
    serve(HANG_UP, HANG_UP);
    assert_password_works((struct login){0}, "hung up");
    for (int how = RUBBISH; how <= WRONG_MAGIC; how++) {
        serve(how, how);
        assert_password_works((struct login){0}, "makes no sense");
    }
}

static void another_users_service_is_not_believed(void **state)
{
    (void)state;
    need_root();
    serve_as(12345, OUTCOME_DONE, OUTCOME_RECOGNISED);
    assert_password_works((struct login){0}, "served by uid 12345");
}

static void a_wrong_argument_is_named_and_turns_face_login_off(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    assert_password_works((struct login){.arguments = "prompt=sometimes"}, "'prompt=sometimes'");
    assert_password_works((struct login){.arguments = "socket=here"}, "'socket=here'");
}

static void listed_acts_only_for_listed_services(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    char argument[256];
    snprintf(argument, sizeof argument, "listed=%s", scratch("services"));
    struct login login = {.arguments = argument};
    assert_int_equal(log_in(&login), PAM_AUTHINFO_UNAVAIL);
    write_text(scratch("services"), "# locker\nlockers\nlock\n");
    assert_int_equal(log_in(&login), PAM_AUTHINFO_UNAVAIL);
    write_text(scratch("services"), "\xef\xbb\xbflocker\r\n\r\nsudo");
    assert_int_equal(log_in(&login), PAM_SUCCESS);
    assert_int_equal(chmod(scratch("services"), 0666), 0);
    assert_int_equal(log_in(&login), PAM_AUTHINFO_UNAVAIL);
}

static void a_broken_conversation_is_no_blank_answer(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    for (enum conversation how = CONVERSATION_MISSING; how <= CONVERSATION_NULL; how++)
        assert_int_equal(log_in(&(struct login){.conversation = how}), PAM_CONV_ERR);
    assert_false(camera_was_asked_for());
    assert_int_equal(
        log_in(&(struct login){.conversation = CONVERSATION_FAILS, .arguments = "prompt=never"}),
        PAM_SUCCESS);
}

static void silence_is_honoured_and_debug_logs(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_NO_FACE);
    struct login login = {.flags = (int)PAM_SILENT, .arguments = "prompt=never debug"};
    log_in(&login);
    assert_string_equal(login.shown, "");
    assert_contains(login.logged, "attempt: no-face");
}

static void an_overlong_name_is_not_cut_to_someone_elses(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, OUTCOME_RECOGNISED);
    char name[WIRE_NAME_SIZE + 1] = "";
    memset(name, 'a', WIRE_NAME_SIZE);
    assert_int_equal(log_in(&(struct login){.user = name}), PAM_AUTHINFO_UNAVAIL);
}

static volatile sig_atomic_t caught;

static void catch_signal(int number)
{
    caught = number;
}

static void the_keyboards_signals_cancel_and_then_reach_the_program(void **state)
{
    (void)state;
    const int numbers[] = {SIGINT, SIGQUIT, SIGTSTP};
    for (size_t i = 0; i < 2 * COUNT_OF(numbers); i++) {
        bool like_sudo = i % 2;
        sigset_t blocked;
        signal_to_send = numbers[i / 2];
        sigemptyset(&blocked);
        sigaddset(&blocked, signal_to_send);
        sigprocmask(like_sudo ? SIG_BLOCK : SIG_UNBLOCK, &blocked, NULL);
        caught = 0;
        signal(signal_to_send, catch_signal);
        serve(OUTCOME_DONE, SIGNAL);

        struct login login = {.arguments = "debug"};
        assert_int_equal(log_in(&login), PAM_AUTH_ERR);
        assert_contains(login.logged, "attempt: cancelled");
        assert_int_equal(caught, like_sudo ? 0 : signal_to_send);
        sigprocmask(SIG_UNBLOCK, &blocked, NULL);
        assert_int_equal(caught, signal_to_send);
        signal(signal_to_send, SIG_DFL);
    }
}

static void a_verdict_read_after_a_suspend_is_dropped(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, SUSPEND);
    pid_t caller = fork();
    if (caller == 0)
        _exit(log_in(&(struct login){0}));
    int status;
    waitpid(caller, &status, 0);
    assert_true(WIFEXITED(status) && camera_was_asked_for());
    assert_int_equal(WEXITSTATUS(status), PAM_AUTH_ERR);
}

static void no_descriptor_is_left_in_the_program(void **state)
{
    (void)state;
    serve(OUTCOME_DONE, HANG_UP);
    size_t before = descriptors_of(getpid());
    log_in(&(struct login){0});
    log_in(&(struct login){.socket = "/nowhere"});
    assert_int_equal(descriptors_of(getpid()), before);
}

#define module_test(name) cmocka_unit_test_setup_teardown(name, stop_serving, stop_serving)

int main(void)
{
    umask(022);
    const struct CMUnitTest tests[] = {
        module_test(enter_or_spaces_start_the_camera),
        module_test(the_user_is_told_when_a_nod_is_needed),
        module_test(a_typed_password_is_handed_on_and_the_camera_stays_off),
        module_test(a_blank_answer_is_never_handed_on),
        module_test(only_recognition_admits),
        module_test(an_impossible_login_says_nothing_unless_locked_out),
        module_test(the_password_works_whatever_the_service_does),
        module_test(another_users_service_is_not_believed),
        module_test(a_wrong_argument_is_named_and_turns_face_login_off),
        module_test(listed_acts_only_for_listed_services),
        module_test(a_broken_conversation_is_no_blank_answer),
        module_test(silence_is_honoured_and_debug_logs),
        module_test(an_overlong_name_is_not_cut_to_someone_elses),
        module_test(the_keyboards_signals_cancel_and_then_reach_the_program),
        module_test(a_verdict_read_after_a_suspend_is_dropped),
        module_test(no_descriptor_is_left_in_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
