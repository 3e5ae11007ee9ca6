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
#include "common/settings/settings.h"

/* How long the service may stay silent. It reads photos, and every model, without a word. */
enum { BRIEF_SECONDS = 5, LONG_SECONDS = 300 };

static double patience(const struct call *call, const struct settings *settings)
{
    if (call->kind == REQUEST_ENROL || call->kind == REQUEST_IDENTIFY)
        return LONG_SECONDS;
    return BRIEF_SECONDS + (call->kind == REQUEST_TEST ? settings->timeout : 0);
}

/* The service has another working folder. */
static bool name_camera(const char *given, char name[WIRE_PATH_SIZE])
{
    char folder[PATH_MAX];
    if (*given == '/' || settings_names_no_file(given))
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
                                .service = "wmlrc"};
    /* To the service an empty text means "all", which an unset shell variable must never do. */
    if (call->user && (!*call->user || !text_copy(request->user, WIRE_NAME_SIZE, call->user)))
        return FAIL(error, "a user name has 1 to %d bytes", WIRE_NAME_SIZE - 1);
    if (call->label && (!*call->label || !text_copy(request->label, LOOK_LABEL_SIZE, call->label)))
        return FAIL(error, "a label has 1 to %d bytes", LOOK_LABEL_SIZE - 1);
    if (call->camera && !name_camera(call->camera, request->camera))
        return FAIL(error, "a camera's path has 1 to %d bytes", WIRE_PATH_SIZE - 1);
    return true;
}

static bool listen_to(int service, const struct call *call, double seconds, struct answer *answer)
{
    for (;;) {
        union {
            struct answer answer;
            struct event event;
        } message;
        size_t size =
            packet_receive(service, &message, sizeof message, NULL, clock_now() + seconds);
        if (size == 0)
            return FAIL(&answer->reason, "the service gave no answer: %m");
        if (answer_is_valid(&message.answer, size)) {
            *answer = message.answer;
            return true;
        }
        if (!event_is_valid(&message.event, size))
            return FAIL(&answer->reason, "the service's answer makes no sense; restart enrolld");
        if (call->on_event)
            call->on_event(&message.event, call->context);
        else if (message.event.kind == EVENT_NOTE)
            complain("%s", message.event.note.text);
    }
}

struct answer call_service(struct call *call)
{
    static struct settings settings;
    struct answer answer = {.outcome = OUTCOME_FAULT};
    struct error *error = &answer.reason;
    struct request request;
    int service = -1;
    if (fill_request(call, &request, error) && settings_load(config_path, &settings, error)) {
        service = packet_connect(settings.socket, error);
        if (service < 0)
            error_set(error, "%s; is enrolld running? `wmlrc doctor` tells more", error->text);
    }
    if (service >= 0) {
        if (packet_send(service, &request, sizeof request, &call->photos,
                        clock_now() + BRIEF_SECONDS))
            listen_to(service, call, patience(call, &settings), &answer);
        else
            error_set(error, "the service did not take the request: %m");
        close(service);
    }
    descriptors_close(&call->photos);
    return answer;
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
    if (call->photos.count == WIRE_PHOTOS_MAX)
        return FAIL(error, "more than %d photos; choose about %d good ones", WIRE_PHOTOS_MAX,
                    LOOK_SAMPLES_MAX);
    int fd = file_open(path);
    if (fd < 0)
        return FAIL(error, "%s: %m", path);
    /* The worker must get neither a folder nor a device. */
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        return FAIL(error, "%s: not a regular file", path);
    }
    call->photos.fds[call->photos.count++] = fd;
    return true;
}

/* Only a default for an argument: the service takes nobody's word for who is asking. */
const char *invoking_user(void)
{
    static char name[WIRE_NAME_SIZE];
    const char *asker = getenv("SUDO_USER") ? getenv("SUDO_USER") : getenv("DOAS_USER");
    if (getuid() == 0 && asker)
        return asker;
    const struct passwd *entry = getpwuid(getuid());
    text_copy(name, sizeof name, entry ? entry->pw_name : "");
    return name;
}
