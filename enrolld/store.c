#include "enrolld/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/memory.h"

enum { ROOM_TRIED_BYTES = 4096 };

struct path {
    char text[PATH_MAX + 64];
};

static struct path path_for(const char *folder, uid_t uid, const char *suffix)
{
    struct path path;
    if (uid == STORE_EVERYONE)
        snprintf(path.text, sizeof path.text, "%s/all.%s", folder, suffix);
    else
        snprintf(path.text, sizeof path.text, "%s/%u.%s", folder, uid, suffix);
    return path;
}

bool store_prepare(const char *folder, struct error *error)
{
    struct stat status;
    if (stat(folder, &status) != 0 &&
        ((mkdir(folder, 0700) != 0 && errno != EEXIST) || stat(folder, &status) != 0))
        return FAIL(error, "cannot create %s: %m", folder);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        return FAIL(error, "%s must be a folder of uid %u that nobody else can write; chmod it 700",
                    folder, geteuid());
    return true;
}

int store_open(const char *folder, uid_t uid, const char *suffix, int flags, struct error *error)
{
    struct path path = path_for(folder, uid, suffix);
    int fd = open(path.text, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (fd < 0) {
        error_set(error, "%s: %m", path.text);
        return -1;
    }
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IRWXG | S_IRWXO)))
        return fd;
    close(fd);
    errno = EPERM;
    error_set(error, "%s must be a file of uid %u with mode 600", path.text, geteuid());
    return -1;
}

bool store_stat(const char *folder, uid_t uid, const char *suffix, struct stat *status)
{
    *status = (struct stat){0};
    return lstat(path_for(folder, uid, suffix).text, status) == 0 || errno != ENOENT;
}

bool store_delete(const char *folder, uid_t uid, const char *suffix, struct error *error)
{
    struct path path = path_for(folder, uid, suffix);
    return unlink(path.text) == 0 || errno == ENOENT ||
           FAIL(error, "cannot delete %s: %m", path.text);
}

bool store_read_model(const char *folder, uid_t uid, struct model *model, struct error *error)
{
    model->look_count = 0;
    int fd = store_open(folder, uid, "model", O_RDONLY, error);
    if (fd < 0)
        return errno == ENOENT;
    size_t size;
    void *bytes = file_read(fd, MODEL_BYTES_MAX, &size, error);
    bool valid = bytes && model_decode(bytes, size, model, error) &&
                 (model->uid == uid || FAIL(error, "for uid %u", model->uid));
    free(bytes);
    close(fd);
    return valid || FAIL(error, "the model %s is %s; run `wmlrc remove` and enrol again",
                         path_for(folder, uid, "model").text, error->text);
}

bool store_save_model(const char *folder, const struct model *model, struct error *error)
{
    /* An enrolment that was killed may have left a draft, which is face data too. */
    if (model->look_count == 0)
        return store_delete(folder, model->uid, "model.new", error) &&
               store_delete(folder, model->uid, "model", error) &&
               store_delete(folder, model->uid, "owner", error);
    size_t size;
    void *bytes = model_encode(model, &size);
    bool saved = file_replace(path_for(folder, model->uid, "model").text, bytes, size, 0600, error);
    free(bytes);
    return saved;
}

int store_lock(const char *folder, int operation, struct error *error)
{
    int fd = store_open(folder, STORE_EVERYONE, "lock", O_RDWR | O_CREAT, error);
    if (fd < 0 || flock(fd, operation) == 0)
        return fd;
    error_set(error, "cannot lock %s: %m", folder);
    close(fd);
    return -1;
}

bool store_has_room(const char *folder, struct error *error)
{
    static const char block[ROOM_TRIED_BYTES];
    int fd = store_open(folder, STORE_EVERYONE, "room", O_RDWR | O_CREAT, error);
    if (fd < 0)
        return false;
    errno = ENOSPC; /* what a short write means */
    bool written = write(fd, block, sizeof block) == sizeof block ||
                   FAIL(error, "cannot write in %s: %m", folder);
    close(fd);
    store_delete(folder, STORE_EVERYONE, "room", &(struct error){0});
    return written;
}

bool record_read(int fd, void *bytes, size_t size)
{
    uint64_t checksum;
    struct iovec parts[] = {{bytes, size}, {&checksum, sizeof checksum}};
    memset(bytes, 0, size);
    ssize_t got = preadv(fd, parts, COUNT_OF(parts), 0);
    return got == 0 ||
           (got == (ssize_t)(size + sizeof checksum) && checksum == XXH3_64bits(bytes, size));
}

bool record_write(int fd, const void *bytes, size_t size)
{
    uint64_t checksum = XXH3_64bits(bytes, size);
    struct iovec parts[] = {{(void *)bytes, size}, {&checksum, sizeof checksum}};
    errno = ENOSPC; /* what a short write means */
    return pwritev(fd, parts, COUNT_OF(parts), 0) == (ssize_t)(size + sizeof checksum);
}

static int is_model(const struct dirent *entry)
{
    size_t digits = strspn(entry->d_name, "0123456789");
    return digits > 0 && strcmp(entry->d_name + digits, ".model") == 0;
}

uid_t *store_list(const char *folder, size_t *count)
{
    struct dirent **entries = NULL;
    int found = scandir(folder, &entries, is_model, versionsort);
    *count = found > 0 ? (size_t)found : 0;
    uid_t *uids = allocate(*count, sizeof *uids);
    for (size_t i = 0; i < *count; i++) {
        uids[i] = (uid_t)strtoul(entries[i]->d_name, NULL, 10);
        free(entries[i]);
    }
    free(entries);
    return uids;
}

bool store_is_paused(const char *folder, uid_t uid)
{
    return access(path_for(folder, uid, "off").text, F_OK) == 0 || errno != ENOENT;
}

bool store_set_paused(const char *folder, uid_t uid, bool paused, struct error *error)
{
    return paused ? file_replace(path_for(folder, uid, "off").text, "", 0, 0600, error)
                  : store_delete(folder, uid, "off", error);
}
