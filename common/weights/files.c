#include "common/weights/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/helper.h"
#include "common/base/memory.h"
#include "common/settings/trust.h"
#include "common/weights/label.h"

#define REINSTALL "build or install wmlrc again, with its networks"

enum { FILE_LIMIT_BYTES = 64 << 20 };

const char *const network_file_names[NETWORK_FILE_COUNT] = {NET_DETECTOR, NET_RECOGNISER,
                                                            NET_PHOTO_NEAR, NET_PHOTO_FAR};

struct network_file {
    char *path;
    bool absent;
    int fd; /* -1 if the file cannot be used, and `fault` says why */
    size_t size;
    struct error fault;
};

struct network_files {
    struct network_file all[NETWORK_FILE_COUNT];
};

static bool check_owner(int fd, const char *path, struct stat *status, struct error *error)
{
    if (fstat(fd, status) != 0)
        return FAIL(error, "%s: %m", path);
    if (is_trustworthy(status))
        return true;
    return FAIL(error,
                "%s (owner %u, mode %04o) can be changed by another user, so the weights are not "
                "trusted; run 'chown root:' and 'chmod go-w' on it, then " REINSTALL,
                path, status->st_uid, status->st_mode & ALLPERMS);
}

static bool check_file(struct network_file *file, int folder_fd, const char *folder)
{
    struct stat status;
    if (!check_owner(folder_fd, folder, &status, &file->fault) ||
        !check_owner(file->fd, file->path, &status, &file->fault))
        return false;
    if (!S_ISREG(status.st_mode) || status.st_size > FILE_LIMIT_BYTES)
        return FAIL(&file->fault, "%s: not a weights file; " REINSTALL, file->path);
    file->size = (size_t)status.st_size;
    return true;
}

/* The file is opened through the folder's descriptor, so both checks are of what is read. */
static void open_file(struct network_file *file, const char *folder, const char *name)
{
    file->path = formatted("%s/%s", folder, name);
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    file->fd =
        folder_fd < 0 ? -1 : openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file->fd < 0) {
        file->absent = errno == ENOENT;
        error_set(&file->fault, "%s: %m; " REINSTALL, file->path);
    } else if (!check_file(file, folder_fd, folder)) {
        close(file->fd);
        file->fd = -1;
    }
    if (folder_fd >= 0)
        close(folder_fd);
}

struct network_files *network_files_open(const char *folder)
{
    struct network_files *files = allocate(1, sizeof *files);
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++)
        open_file(&files->all[i], folder, network_file_names[i]);
    return files;
}

void network_files_close(struct network_files *files)
{
    for (size_t i = 0; files && i < NETWORK_FILE_COUNT; i++) {
        if (files->all[i].fd >= 0)
            close(files->all[i].fd);
        free(files->all[i].path);
    }
    free(files);
}

static const struct network_file *find(const struct network_files *files, const char *name)
{
    for (size_t i = 0; i < NETWORK_FILE_COUNT; i++)
        if (strcmp(network_file_names[i], name) == 0)
            return &files->all[i];
    return NULL;
}

bool network_files_has(const struct network_files *files, const char *name)
{
    const struct network_file *file = find(files, name);
    return file && !file->absent;
}

struct copying {
    int fd;
    struct pages to;
    int *failures; /* an errno for each half, or 0 */
};

/* What a file that has shrunk leaves unread stays zero, and fails the checksum. */
static void copy_half(const void *context, int half)
{
    const struct copying *job = context;
    size_t start = half ? job->to.size / 2 : 0, end = half ? job->to.size : job->to.size / 2;
    if (pread(job->fd, (char *)job->to.bytes + start, end - start, (off_t)start) < 0)
        job->failures[half] = errno;
}

bool network_files_read(const struct network_files *files, const char *name, struct pages *copy,
                        struct error *error)
{
    *copy = (struct pages){0};
    const struct network_file *file = find(files, name);
    if (!file)
        return FAIL(error, "no network is named %s", name);
    if (file->fd < 0)
        return FAIL(error, "%s", file->fault.text);

    *copy = pages_allocate(file->size);
    int failures[2] = {0};
    helper_share(copy_half, &(struct copying){file->fd, *copy, failures});
    int failure = failures[0] ? failures[0] : failures[1];
    if (!failure && label_check(copy->bytes, copy->size, name, error))
        return true;
    error_set(error, "%s: %s; " REINSTALL, file->path, failure ? strerror(failure) : error->text);
    pages_free(copy);
    return false;
}

bool network_file_check(const char *folder, const char *name, struct error *error)
{
    struct network_files *files = network_files_open(folder);
    struct pages copy;
    bool whole = network_files_read(files, name, &copy, error);
    pages_free(&copy);
    network_files_close(files);
    return whole;
}
