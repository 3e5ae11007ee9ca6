#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

int file_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

void *file_read(int fd, size_t limit, size_t *size, struct error *error)
{
    /* Not fstat(): the C library makes it a call that can take a path, which a sandbox must refuse.
     * Reading nothing fails on a folder, and seeking fails on a pipe. */
    char none;
    off_t end = pread(fd, &none, 0, 0) == 0 ? lseek(fd, 0, SEEK_END) : -1;
    if (end < 0) {
        error_set(error, "not a regular file");
        return NULL;
    }
    if ((size_t)end > limit) {
        error_set(error, "larger than the limit of %zu bytes", limit);
        return NULL;
    }
    *size = (size_t)end;
    char *bytes = allocate(*size + 1, 1);
    ssize_t got = pread(fd, bytes, *size, 0);
    if (got == end)
        return bytes;
    if (got >= 0)
        errno = EIO;
    error_set(error, "%m");
    free(bytes);
    return NULL;
}

void *file_load(const char *path, size_t limit, size_t *size, struct error *error)
{
    int fd = file_open(path);
    if (fd < 0) {
        error_set(error, "%s: %m", path);
        return NULL;
    }
    void *bytes = file_read(fd, limit, size, error);
    close(fd);
    if (!bytes)
        error_set(error, "%s: %s", path, error->text);
    return bytes;
}

static bool write_draft(const char *path, const void *bytes, size_t size, mode_t mode)
{
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return false;
    errno = ENOSPC; /* what a short write means */
    bool written =
        write(fd, bytes, size) == (ssize_t)size && fchmod(fd, mode) == 0 && fsync(fd) == 0;
    return close(fd) == 0 && written;
}

bool file_replace(const char *path, const void *bytes, size_t size, mode_t mode,
                  struct error *error)
{
    char *draft = formatted("%s.new", path);
    bool replaced = write_draft(draft, bytes, size, mode) && rename(draft, path) == 0;
    if (replaced) {
        int folder = file_open(dirname(draft));
        if (folder >= 0) {
            fsync(folder);
            close(folder);
        }
    } else {
        error_set(error, "cannot write %s: %m", path);
        unlink(draft);
    }
    free(draft);
    return replaced;
}

const char *file_program_folder(void)
{
    static char path[PATH_MAX];
    static const char *folder;
    if (!folder)
        folder = realpath("/proc/self/exe", path) ? dirname(path) : WMLRC_PKGLIBDIR;
    return folder;
}
