#include "pam_wmlrc/ask.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/deadline.h"

static struct answer own_answer(enum outcome outcome, const char *reason)
{
    struct answer answer = {.outcome = outcome};
    error_set(&answer.reason, "%s", reason);
    return answer;
}

static struct answer await_answer(int service, int signals, double deadline)
{
    struct pollfd watched[] = {{.fd = signals, .events = POLLIN},
                               {.fd = service, .events = POLLIN}};
    for (int wait; (wait = deadline_milliseconds(deadline)) > 0;) {
        if (poll(watched, 2, wait) <= 0)
            continue;
        if (watched[0].revents)
            return own_answer(OUTCOME_CANCELLED, "cancelled");
        struct answer answer;
        size_t size = packet_receive(service, &answer, sizeof answer, NULL, deadline);
        /* A verdict from before a suspend must not unlock the machine on waking. */
        if (clock_now() >= deadline)
            break;
        if (size == 0)
            return own_answer(OUTCOME_FAULT, "the service hung up without an answer");
        if (!answer_is_valid(&answer, size))
            return own_answer(OUTCOME_FAULT, "the service's answer makes no sense");
        return answer;
    }
    return own_answer(OUTCOME_FAULT, "the service did not answer in time");
}

static struct answer exchange(const char *socket, const struct request *request,
                              const struct descriptors *passed, int signals, double deadline)
{
    struct answer answer = {.outcome = OUTCOME_FAULT};
    int service = packet_connect(socket, &answer.reason);
    if (service < 0)
        return answer;
    if (packet_send(service, request, sizeof *request, passed, deadline))
        answer = await_answer(service, signals, deadline);
    else
        error_set(&answer.reason, "the service did not take the request: %m");
    close(service);
    return answer;
}

/* The signals are held back and watched, never read, so they stay pending for the host program.
 * That works whether it handles them, dies of them or, like sudo, has blocked them already. */
struct answer ask(const char *socket, const struct request *request,
                  const struct descriptors *passed, double seconds)
{
    sigset_t keys, before;
    sigemptyset(&keys);
    sigaddset(&keys, SIGINT);
    sigaddset(&keys, SIGQUIT);
    sigaddset(&keys, SIGTSTP);
    int signals = signalfd(-1, &keys, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signals < 0)
        return own_answer(OUTCOME_FAULT, "cannot watch for Ctrl-C");

    pthread_sigmask(SIG_BLOCK, &keys, &before);
    struct answer answer = exchange(socket, request, passed, signals, clock_now() + seconds);
    close(signals);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return answer;
}
