#include "cli/call.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/devices/libcamera.h"
#include "common/settings/settings.h"

/* How long the service may stay silent. It reads photos, and every model, without a word. */
enum { BRIEF_SECONDS = 5, LONG_SECONDS = 300 };

static double patience(const struct call *call, const struct settings *settings)
{
    if (call->kind == REQUEST_TEST)
        return BRIEF_SECONDS + settings->timeout;
    bool concerns_one = call->kind == REQUEST_CHECK || call->kind == REQUEST_UNLOCK ||
                        (call->kind == REQUEST_LIST && call->user);
    return concerns_one ? BRIEF_SECONDS : LONG_SECONDS;
}

/* The service has another working folder. */
static bool name_camera(const char *given, char name[WIRE_PATH_SIZE])
{
    char folder[PATH_MAX];
    if (*given == '/' || libcamera_is_named(given))
        return text_copy(name, WIRE_PATH_SIZE, given);
    return *given && getcwd(folder, sizeof folder) &&
           snprintf(name, WIRE_PATH_SIZE, "%s/%s", folder, given) < WIRE_PATH_SIZE;
}

static bool fill_request(const struct call *call, struct request *request, struct error *error)
{
    *request = (struct request){.magic = WIRE_MAGIC,
                                .kind = call->kind,
                                .matcher = call->matcher,
                                .preview = call->preview,
                                .masked = call->masked,
                                .force = call->force,
                                .unbound = call->unbound,
                                .lookalikes = call->lookalikes,
                                .service = "wmlrc"};
    /* To the service an empty text means "all", which an unset shell variable must never do. */
    if (call->user && (!*call->user || !text_copy(request->user, WIRE_NAME_SIZE, call->user)))
        return FAIL(error, "a user name has 1 to %d bytes", WIRE_NAME_SIZE - 1);
    if (call->label && (!*call->label || !text_copy(request->label, LOOK_LABEL_SIZE, call->label)))
        return FAIL(error, "a label has 1 to %d bytes", LOOK_LABEL_SIZE - 1);
    if (call->service &&
        (!*call->service || !text_copy(request->service, WIRE_SERVICE_SIZE, call->service)))
        return FAIL(error, "a service's name has 1 to %d bytes", WIRE_SERVICE_SIZE - 1);
    text_copy(request->by, sizeof request->by, invoking_user());
    if (call->camera && !name_camera(call->camera, request->camera))
        return FAIL(error, "a camera's path has 1 to %d bytes", WIRE_PATH_SIZE - 1);
    return true;
}

union message {
    struct answer answer;
    struct event event;
    struct user_batch batch;
};

/* False if it is no message that comes before an answer. */
static bool deliver(const struct call *call, const union message *message, size_t size)
{
    if (batch_is_valid(&message->batch, size)) {
        for (uint32_t i = 0; call->on_user && i < message->batch.count; i++)
            call->on_user(&message->batch.users[i], call->context);
        return true;
    }
    if (!event_is_valid(&message->event, size))
        return false;
    if (call->on_event)
        call->on_event(&message->event, call->context);
    else if (message->event.kind == EVENT_NOTE)
        complain("%s", message->event.note.text);
    return true;
}

static bool listen_to(int service, const struct call *call, double seconds, struct answer *answer)
{
    for (;;) {
        union message message;
        size_t size =
            packet_receive(service, &message, sizeof message, NULL, clock_now() + seconds);
        if (size == 0)
            return FAIL(&answer->reason, "the service gave no answer: %m");
        if (answer_is_valid(&message.answer, size)) {
            *answer = message.answer;
            return true;
        }
        if (!deliver(call, &message, size))
            return FAIL(&answer->reason, "the service's answer makes no sense; restart enrolld");
    }
}

struct answer call_service(struct call *call)
{
    struct settings settings;
    struct answer answer = {.outcome = OUTCOME_FAULT};
    struct error *error = &answer.reason;
    struct request request;
    int service = -1;
    if (fill_request(call, &request, error) && settings_load(config_path, &settings, error)) {
        settings_apply_service(&settings, request.service);
        service = packet_connect(settings.socket, error);
        if (service < 0)
            error_set(error, "%s; is enrolld running? `wmlrc doctor` tells more", error->text);
    }
    if (service >= 0) {
        if (packet_send(service, &request, sizeof request, &call->descriptors,
                        clock_now() + BRIEF_SECONDS))
            listen_to(service, call, patience(call, &settings), &answer);
        else
            error_set(error, "the service did not take the request: %m");
        close(service);
    }
    descriptors_close(&call->descriptors);
    return answer;
}

int report_answer(const struct answer *answer)
{
    if (answer->outcome != OUTCOME_DONE && answer->outcome != OUTCOME_PARTLY_DONE)
        return complain("%s", answer->reason.text);
    printf("%s.\n", printable(answer->reason.text).text);
    return answer->outcome == OUTCOME_DONE ? EXIT_YES : EXIT_NO;
}

int call_and_report(struct call *call, const char *done, ...)
{
    struct answer answer = call_service(call);
    if (answer.outcome != OUTCOME_DONE)
        return complain("%s", answer.reason.text);
    va_list arguments;
    va_start(arguments, done);
    puts(printable_list(done, arguments).text);
    va_end(arguments);
    return EXIT_YES;
}

bool call_attach(struct call *call, const char *path, struct error *error)
{
    if (call->descriptors.count == WIRE_PHOTOS_MAX)
        return FAIL(error, "%s: more than %d photos; choose about %d good ones", path,
                    WIRE_PHOTOS_MAX, LOOK_SAMPLES_MAX);
    int fd = file_open(path);
    if (fd < 0)
        return FAIL(error, "%s: %m", path);
    /* The worker must get neither a folder nor a device. */
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        return FAIL(error, "%s: not a regular file", path);
    }
    call->descriptors.fds[call->descriptors.count++] = fd;
    return true;
}

/* For defaults and the log. The service takes nobody's word for who may ask. */
const char *invoking_user(void)
{
    static char name[WIRE_NAME_SIZE];
    if (*name)
        return name;
    const char *asker = getenv("SUDO_USER") ? getenv("SUDO_USER") : getenv("DOAS_USER");
    const struct passwd *entry = getuid() == 0 && asker ? NULL : getpwuid(getuid());
    text_copy(name, sizeof name, entry ? entry->pw_name : getuid() == 0 && asker ? asker : "");
    return name;
}
