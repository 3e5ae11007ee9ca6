#include "enrolld/store.h"

#include <ctype.h>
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

bool store_replace(const char *folder, uid_t uid, const char *suffix, const void *bytes,
                   size_t size, struct error *error)
{
    return file_replace(path_for(folder, uid, suffix).text, bytes, size, 0600, error);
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
    if (!valid)
        model->look_count = 0;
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
    bool saved = store_replace(folder, model->uid, "model", bytes, size, error);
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

static int compare_entries(const void *left, const void *right)
{
    uid_t a = ((const struct store_entry *)left)->uid, b = ((const struct store_entry *)right)->uid;
    return (a > b) - (a < b);
}

/* What one file says of its user. False for any other file. */
static bool read_name(DIR *folder, const char *name, struct store_entry *entry)
{
    char *suffix;
    struct stat status = {0};
    *entry = (struct store_entry){.uid = (uid_t)strtoul(name, &suffix, 10)};
    entry->has_tally = strcmp(suffix, ".tally") == 0;
    entry->paused = strcmp(suffix, ".off") == 0;
    if (strcmp(suffix, ".model") == 0) {
        fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW);
        const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                 status.st_ctim.tv_nsec};
        entry->stamp = XXH3_64bits(marks, sizeof marks) | 1;
    }
    return isdigit((unsigned char)*name) && (entry->has_tally || entry->paused || entry->stamp);
}

/* Joins the sorted entries of each uid, and keeps those with a model. Returns how many. */
static size_t join_entries(struct store_entry *entries, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        struct store_entry joined = {.uid = entries[i].uid};
        for (; i < count && entries[i].uid == joined.uid; i++) {
            joined.has_tally |= entries[i].has_tally;
            joined.paused |= entries[i].paused;
            joined.stamp |= entries[i].stamp;
        }
        if (joined.stamp)
            entries[kept++] = joined;
    }
    return kept;
}

struct store_entry *store_list(const char *folder, size_t *count)
{
    size_t found = 0, room = 1;
    struct store_entry *entries = allocate(room, sizeof *entries);
    DIR *listing = opendir(folder);
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        found += read_name(listing, file->d_name, &entries[found]);
        if (found == room)
            entries = reallocate(entries, room *= 2, sizeof *entries);
    }
    if (listing)
        closedir(listing);
    qsort(entries, found, sizeof *entries, compare_entries);
    *count = join_entries(entries, found);
    return entries;
}

bool store_is_paused(const char *folder, uid_t uid)
{
    return access(path_for(folder, uid, "off").text, F_OK) == 0 || errno != ENOENT;
}

bool store_set_paused(const char *folder, uid_t uid, bool paused, struct error *error)
{
    return paused ? store_replace(folder, uid, "off", "", 0, error)
                  : store_delete(folder, uid, "off", error);
}
