#include "cli/stack/manager.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"

char *manager_load(const char *folder, const char *name, struct error *error)
{
    size_t size;
    char *path = formatted("%s/%s", folder, name);
    char *text = file_load(path, STACK_BYTES_MAX, &size, error);
    if (text && strlen(text) != size) {
        error_set(error, "%s is not text", path);
        free(text);
        text = NULL;
    }
    free(path);
    return text;
}

bool manager_save(const char *folder, const char *name, const char *text, struct error *error)
{
    char *path = formatted("%s/%s", folder, name);
    struct stat old;
    mode_t mode = stat(path, &old) == 0 ? old.st_mode & ALLPERMS : 0644;
    bool saved = file_replace(path, text, strlen(text), mode, error);
    free(path);
    return saved;
}

bool manager_copy(const char *from, const char *to, const char *name, struct error *error)
{
    char *text = manager_load(from, name, error);
    bool copied = text && manager_save(to, name, text, error);
    free(text);
    return copied;
}

char *manager_insert(const char *text, const char *at, const char *line)
{
    return formatted("%.*s%s" MANAGER_MARK "\n%s", (int)(at - text), text, line, at);
}

static bool spawn_and_wait(const char *const *arguments, int output, int complaint)
{
    const char *variables[] = {"PATH=/usr/sbin:/usr/bin:/sbin:/bin",
                               "DEBIAN_FRONTEND=noninteractive", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaint, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t pid;
    int status;
    bool ran = posix_spawn(&pid, arguments[0], &actions, NULL, (char **)arguments,
                           (char **)variables) == 0 &&
               waitpid(pid, &status, 0) == pid && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    return ran;
}

char *manager_run(const char *const *arguments, struct error *error)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    int complaint = memfd_create("complaint", MFD_CLOEXEC);
    bool ran = spawn_and_wait(arguments, output, complaint);
    size_t size;
    char *text = file_read(ran ? output : complaint, STACK_BYTES_MAX, &size, error);
    close(output);
    close(complaint);
    if (ran || !text)
        return text;
    error_set(error, "%.*s", (int)strcspn(text, "\n"), text);
    free(text);
    return NULL;
}

static int delete_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

void manager_delete_tree(const char *path)
{
    enum { OPEN_FOLDERS_MAX = 8 };
    nftw(path, delete_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}
