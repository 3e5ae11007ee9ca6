/* A thousand attempts, fifty at a time, with clients and workers killed at random. */
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/random.h"
#include "common/base/text.h"
#include "enrolld/tally.h"
#include "tests/support/rig.h"

#ifdef __SANITIZE_ADDRESS__
enum { ROUNDS = 3 }; /* each takes ten times as long */
#else
enum { ROUNDS = 20 };
#endif

enum { CLIENTS = 50, USERS = 5, OWNER = 0 };

static const char *const people[USERS] = {"s01", "s03", "s04", "s06", "s08"};
static char users[USERS][WIRE_NAME_SIZE];
static struct random chance = {11};
static unsigned outcomes[OUTCOME_COUNT + 1], clients_killed, workers_killed;

/* The failures that the log's attempts add up to. Each is logged while it holds the camera. */
static unsigned failures_by_log(const char *log, const char *user)
{
    unsigned failures = 0;
    for (const char *end; (end = strchr(log, '\n')); log = end + 1) {
        const char *line = path_of("%.*s", (int)(end - log), log);
        if (!strstr(line, "camera=on") || !strstr(line, path_of(" user=\"%s\"", user)))
            continue;
        if (strstr(line, "outcome=recognised"))
            failures = 0;
        else if (strstr(line, "outcome=cancelled") || !strstr(line, "cover=none"))
            failures++;
    }
    return failures;
}

static void wreak_havoc(const pid_t *clients)
{
    for (int blow = 0; blow < 10; blow++) {
        usleep((useconds_t)random_below(&chance, 60 * 1000));
        kill(clients[random_below(&chance, CLIENTS)], SIGKILL); /* none is reaped yet */
        pid_t worker;
        if (blow % 3 == 0 && rig_processes("wmlrc-worker", &worker, 1) > 0)
            workers_killed += kill(worker, SIGKILL) == 0;
    }
}

static void run_round(void)
{
    size_t logged = strlen(rig_log());
    pid_t clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        if ((clients[i] = fork()) == 0)
            _exit((int)outcome_of(REQUEST_ATTEMPT, users[i % USERS]));
    wreak_havoc(clients);

    unsigned refusals[USERS] = {0};
    for (int i = 0; i < CLIENTS; i++) {
        int status;
        assert_int_equal(waitpid(clients[i], &status, 0), clients[i]);
        clients_killed += WIFSIGNALED(status);
        if (WIFSIGNALED(status))
            continue;
        int outcome = WEXITSTATUS(status);
        assert_in_range(outcome, 0, OUTCOME_COUNT - 1);
        assert_int_not_equal(outcome,
                             i % USERS == OWNER ? OUTCOME_NOT_RECOGNISED : OUTCOME_RECOGNISED);
        refusals[i % USERS] += outcome == OUTCOME_NOT_RECOGNISED;
        outcomes[outcome]++;
    }
    await_processes(NULL, 1);
    for (int user = 0; user < USERS; user++) {
        unsigned failures = failures_of(users[user]);
        assert_int_equal(failures, failures_by_log(rig_log() + logged, users[user]));
        assert_in_range(failures, refusals[user], TALLY_FAILURES_ALLOWED);
        assert_int_equal(outcome_of(REQUEST_UNLOCK, users[user]), OUTCOME_DONE);
    }
}

static void no_verdict_is_wrong_nothing_leaks_and_the_tally_is_exact(void **state)
{
    (void)state;
    for (int user = 0; user < USERS; user++) {
        const struct passwd *entry = getpwent();
        assert_non_null(entry);
        text_copy(users[user], sizeof users[user], entry->pw_name);
        enrol_gt(users[user], people[user]);
    }
    endpwent();
    film_gt(people[OWNER], 6, 3);
    await_processes(NULL, 1);
    bool can_count = geteuid() == 0; /* the service cannot be inspected by its own user */
    size_t descriptors = can_count ? descriptors_of(rig_pid()) : 0;

    for (int round = 0; round < ROUNDS; round++)
        run_round();

    await_processes(NULL, 1);
    assert_int_equal(can_count ? descriptors_of(rig_pid()) : 0, descriptors);
    assert_null(strstr(rig_log(), "the process for a request ended"));
    print_message("%u recognised, %u not, %u locked out; %u clients and %u workers killed\n",
                  outcomes[OUTCOME_RECOGNISED], outcomes[OUTCOME_NOT_RECOGNISED],
                  outcomes[OUTCOME_LOCKED_OUT], clients_killed, workers_killed);
    assert_true(outcomes[OUTCOME_RECOGNISED] > 0 && outcomes[OUTCOME_NOT_RECOGNISED] > 0);
    assert_true(clients_killed > 0 && workers_killed > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(no_verdict_is_wrong_nothing_leaks_and_the_tally_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
