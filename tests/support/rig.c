#include "tests/support/rig.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/base/folder.h"
#include "common/base/text.h"
#include "common/wire/packet.h"

enum { PATIENCE_SECONDS = 60, ARGUMENTS_MAX = 32, ENDLESS_FRAMES = 3000 };

char said[64 * 1024];
static pid_t service_pid;
static int frame_count;

static pid_t start(const char *const *arguments, const char *output, int flags)
{
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        int fd = open(output, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
        dup2(fd, STDOUT_FILENO);
        dup2(fd, STDERR_FILENO);
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        unsetenv("JOURNAL_STREAM");
        unsetenv("SUDO_USER");
        execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return pid;
}

static void read_into(const char *path, char *text, size_t size)
{
    int fd = file_open(path);
    ssize_t got = fd < 0 ? 0 : read(fd, text, size - 1);
    text[got > 0 ? got : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

void rig_configure(const char *settings, const char *refusals)
{
    write_text(scratch("rig/wmlrc.conf"),
               path_of("socket = \"socket\"; models = \"models\"; %s %s\nrefuse = { %s };\n%s\n",
                       strstr(settings, "camera") ? "" : "camera = { device = \"camera\"; };",
                       strstr(settings, "nod") ? "" : "nod = false;",
                       refusals ? refusals : "remote = false; locked_accounts = false;", settings));
}

const char *rig_socket(void)
{
    return scratch("rig/socket");
}

pid_t rig_pid(void)
{
    return service_pid;
}

void rig_stop(void)
{
    if (service_pid > 0) {
        kill(service_pid, SIGCONT);
        kill(service_pid, SIGTERM);
        waitpid(service_pid, NULL, 0);
    }
    service_pid = 0;
}

void rig_restart(const char *program)
{
    rig_stop();
    service_pid = start((const char *[]){program ? program : path_of("%s/enrolld", build_folder()),
                                         "--config", scratch("rig/wmlrc.conf"), NULL},
                        scratch("rig/log"), O_APPEND);
    int fd = -1;
    for (double end = clock_now() + PATIENCE_SECONDS; fd < 0 && clock_now() < end; usleep(2000))
        fd = packet_connect(rig_socket(), &(struct error){0});
    assert_true(fd >= 0);
    close(fd);
}

int rig_up(void **state)
{
    (void)state;
    umask(022);
    remove_tree(scratch("rig"));
    assert_int_equal(chmod(scratch("."), 0755), 0); /* some tests act as other users */
    assert_int_equal(mkdir(scratch("rig"), 0755), 0);
    film_clear();
    rig_configure("timeout = 30;", NULL);
    rig_restart(NULL);
    return 0;
}

int rig_down(void **state)
{
    (void)state;
    rig_stop();
    const char *log = rig_log();
    bool clean = !strstr(log, "==ERROR") && !strstr(log, "runtime error");
    if (!clean)
        fputs(log, stderr);
    return clean ? 0 : -1;
}

const char *rig_log(void)
{
    static char log[1024 * 1024];
    read_into(scratch("rig/log"), log, sizeof log);
    return log;
}

size_t rig_processes(const char *name, pid_t *pids, size_t most)
{
    glob_t found;
    size_t count = 0;
    assert_int_equal(glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        pid_t pid = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (getsid(pid) != service_pid)
            continue;
        char path[64], status[256];
        snprintf(path, sizeof path, "/proc/%d/stat", pid);
        read_into(path, status, sizeof status);
        if (!*status || strstr(status, ") Z ") || (name && !strstr(status, name)))
            continue;
        if (count < most)
            pids[count] = pid;
        count++;
    }
    globfree(&found);
    return count;
}

void await_processes(const char *name, size_t count)
{
    for (double end = clock_now() + 10; clock_now() < end; usleep(2000))
        if (rig_processes(name, NULL, 0) == count)
            return;
    fail_msg("there are %zu processes, not %zu", rig_processes(name, NULL, 0), count);
}

const char *me(void)
{
    static char name[WIRE_NAME_SIZE];
    if (!*name)
        text_copy(name, sizeof name, getpwuid(getuid())->pw_name);
    return name;
}

const char *my_model(void)
{
    return scratch("rig/models/%u.model", getuid());
}

void film_clear(void)
{
    remove_tree(scratch("rig/camera"));
    assert_int_equal(mkdir(scratch("rig/camera"), 0755), 0);
    frame_count = 0;
}

void film_add(const char *path)
{
    char target[PATH_MAX];
    assert_non_null(realpath(path, target));
    assert_int_equal(symlink(target, scratch("rig/camera/%d.jpg", frame_count++)), 0);
}

void film_folder(const char *folder)
{
    struct photo_paths photos = {0};
    assert_true(photo_paths_add_folder(&photos, folder, &(struct error){0}));
    film_clear();
    for (size_t i = 0; i < photos.count; i++)
        film_add(photos.paths[i]);
    photo_paths_free(&photos);
}

void film_gt(const char *person, int first, int count)
{
    film_clear();
    for (int i = first; i < first + count; i++)
        film_add(need_face("gt/%s/%02d.jpg", person, i));
}

void film_endless(void)
{
    static char wall[32 + 1280 * 960];
    int header = sprintf(wall, "P5 1280 960 255\n");
    memset(wall + header, 128, sizeof wall - (size_t)header);
    write_file(scratch("wall.pgm"), wall, sizeof wall);
    film_clear();
    for (int i = 0; i < ENDLESS_FRAMES; i++)
        film_add(scratch("wall.pgm"));
}

int run_wmlrc(const char *const *arguments)
{
    const char *line[ARGUMENTS_MAX + 4] = {path_of("%s/wmlrc", build_folder()), "--config",
                                           scratch("rig/wmlrc.conf")};
    for (int i = 0; i < ARGUMENTS_MAX && arguments[i]; i++)
        line[i + 3] = arguments[i];
    int status;
    assert_true(waitpid(start(line, scratch("rig/said"), O_TRUNC), &status, 0) > 0);
    read_into(scratch("rig/said"), said, sizeof said);
    if (!WIFEXITED(status) || strstr(said, "==ERROR") || strstr(said, "runtime error"))
        fail_msg("wmlrc crashed: %s", said);
    return WEXITSTATUS(status);
}

void enrol_gt(const char *user, const char *person)
{
    need_networks();
    const char *photos[5];
    for (int i = 0; i < 5; i++)
        photos[i] = need_face("gt/%s/%02d.jpg", person, i + 1);
    if (wmlrc("add", user, "--from", photos[0], photos[1], photos[2], photos[3], photos[4]) != 0)
        fail_msg("%s", said);
}

int request_send(enum request_kind kind, const char *user)
{
    struct request request = {.magic = WIRE_MAGIC, .kind = kind};
    text_copy(request.user, sizeof request.user, user);
    int service = packet_connect(rig_socket(), &(struct error){0});
    packet_send(service, &request, sizeof request, NULL, clock_now() + PATIENCE_SECONDS);
    return service;
}

struct answer request_finish(int service, size_t *events)
{
    struct answer answer;
    size_t size;
    while ((size = packet_receive(service, &answer, sizeof answer, NULL,
                                  clock_now() + PATIENCE_SECONDS)) > sizeof answer)
        if (events)
            ++*events;
    close(service);
    return answer_is_valid(&answer, size) ? answer : (struct answer){.outcome = OUTCOME_COUNT};
}

enum outcome outcome_of(enum request_kind kind, const char *user)
{
    return request_finish(request_send(kind, user), NULL).outcome;
}

unsigned failures_of(const char *user)
{
    assert_int_equal(wmlrc("list", user, "--json"), 0);
    const char *key = "\"failures\": ", *field = strstr(said, key);
    assert_non_null(field);
    return (unsigned)strtoul(field + strlen(key), NULL, 10);
}

void need_root(void)
{
    if (geteuid() != 0) {
        print_message("this needs root, to act as other users\n");
        skip();
    }
}

size_t descriptors_of(pid_t pid)
{
    glob_t found;
    assert_int_equal(glob(path_of("/proc/%d/fd/*", pid), GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}
