/* wmlrc export, wmlrc import. The service reads and writes the archive, through a descriptor. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"
#include "common/base/memory.h"

static bool attach_names(struct call *call, char **users, struct error *error)
{
    int fd = memfd_create("users", MFD_CLOEXEC);
    if (fd < 0)
        return FAIL(error, "cannot list the users: %m");
    call->descriptors.fds[call->descriptors.count++] = fd;
    for (; *users; users++)
        if (write(fd, *users, strlen(*users) + 1) < 0)
            return FAIL(error, "cannot list the users: %m");
    return true;
}

/* Only a regular file is replaced: never a device, a folder or what a link points to. */
static bool may_write(const char *path, bool replace, struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s is not a regular file", path);
    return replace || FAIL(error, "%s exists; --force replaces it", path);
}

/* The archive gets its name only when it is whole and on the disk. */
static struct answer export_through(char *draft, const char *path, char **users, bool replace)
{
    struct answer answer = {.outcome = OUTCOME_FAULT};
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0) {
        error_set(&answer.reason, "cannot write %s: %m", path);
        return answer;
    }
    struct call call = {.kind = REQUEST_EXPORT, .descriptors = {.count = 1, .fds = {dup(fd)}}};
    if (!*users || attach_names(&call, users, &answer.reason))
        answer = call_service(&call);
    descriptors_close(&call.descriptors);
    bool written = answer.outcome == OUTCOME_DONE || answer.outcome == OUTCOME_PARTLY_DONE;
    bool named = written && may_write(path, replace, &answer.reason) &&
                 ((fsync(fd) == 0 && rename(draft, path) == 0) ||
                  FAIL(&answer.reason, "cannot write %s: %m", path));
    if (written && !named)
        answer.outcome = OUTCOME_FAULT;
    close(fd);
    unlink(draft);
    return answer;
}

int command_export(int argc, char **argv)
{
    static const struct argp_option force = {.name = "force", .key = 'f', .doc = "Replace FILE"};
    static const struct syntax syntax = {
        .words = "FILE [USER...]",
        .least = 1,
        .most = ARGUMENTS_ANY,
        .option = &force,
        .doc =
            "Write the looks of these users, or of everyone, to a file for `wmlrc import`. It "
            "holds no picture, but is biometric data and is not encrypted.\v"
            "Exit status: 0 done, 1 some users were left out, 2 trouble.\n\n"
            "Examples:\n  sudo wmlrc export staff.looks\n  sudo wmlrc export new.looks alice bob"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    const char *path = arguments.words[0];
    struct error error;
    if (!may_write(path, arguments.switched, &error))
        return complain("%s", error.text);
    char *draft = formatted("%s.XXXXXX", path);
    struct answer answer = export_through(draft, path, arguments.words + 1, arguments.switched);
    free(draft);
    return report_answer(&answer);
}

int command_import(int argc, char **argv)
{
    static const struct argp_option force = {
        .name = "force", .key = 'f', .doc = "Replace looks of the same label"};
    static const struct syntax syntax = {
        .words = "FILE",
        .least = 1,
        .most = 1,
        .option = &force,
        .doc = "Add the looks in a file of `wmlrc export` to the accounts of the same names, bound "
               "to this machine's camera. Whoever can write that file chooses who logs in.\v"
               "Exit status: 0 done, 1 some looks were not imported, 2 trouble.\n\n"
               "Examples:\n  sudo wmlrc import staff.looks"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct call call = {.kind = REQUEST_IMPORT, .force = arguments.switched};
    struct error error;
    if (!call_attach(&call, arguments.words[0], &error))
        return complain("%s", error.text);
    struct answer answer = call_service(&call);
    if (answer.outcome == OUTCOME_REFUSED)
        return complain("%s: %s", arguments.words[0], answer.reason.text);
    return report_answer(&answer);
}
