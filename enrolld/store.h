/* The folder of models, tallies and pauses. Files are named by uid, never by a user's text.
 * Whoever could write there could enrol, so each is checked by descriptor before it is believed. */
#pragma once

#include <sys/file.h>
#include <sys/stat.h>

#include "core/model.h"

#define STORE_EVERYONE ((uid_t)-1)

/* Checks the folder, after creating it if need be. The rest may be called only after this. */
bool store_prepare(const char *folder, struct error *error);

/* Opens "UID.`suffix`" with `flags`. Returns -1 on failure, with errno ENOENT if it is absent. */
int store_open(const char *folder, uid_t uid, const char *suffix, int flags, struct error *error);

/* False if the file is absent. */
bool store_stat(const char *folder, uid_t uid, const char *suffix, struct stat *status);

/* Whatever happens meanwhile, the file holds the old content or the new. */
bool store_replace(const char *folder, uid_t uid, const char *suffix, const void *bytes,
                   size_t size, struct error *error);

/* Succeeds if it was absent too. */
bool store_delete(const char *folder, uid_t uid, const char *suffix, struct error *error);

/* The model filed under a uid. Without one it succeeds, with no looks. A failure leaves none. */
bool store_read_model(const char *folder, uid_t uid, struct model *model, struct error *error);

/* Replaces the file whole, or deletes it if there are no looks. Hold the lock from load to save. */
bool store_save_model(const char *folder, const struct model *model, struct error *error);

/* Writers take LOCK_EX, and whoever admits a user takes LOCK_SH. Waits for the others, and returns
 * a descriptor whose closing ends the lock, or -1. */
int store_lock(const char *folder, int operation, struct error *error);

/* Whether a new file can be written: not so on a full or read-only disk. */
bool store_has_room(const char *folder, struct error *error);

/* A record is a few bytes and their checksum, within one sector, so that writing it in place is
 * atomic and needs no free space. Reading an empty file gives zeros; a damaged one, false. */
bool record_read(int fd, void *bytes, size_t size);
bool record_write(int fd, const void *bytes, size_t size);

struct store_entry {
    uid_t uid;
    bool has_tally, paused;
    uint64_t stamp; /* of the model's file; any write to it, or change of its mode, changes this */
};

/* The uids that have a model, in order. The caller frees them. */
struct store_entry *store_list(const char *folder, size_t *count);

bool store_is_paused(const char *folder, uid_t uid);
bool store_set_paused(const char *folder, uid_t uid, bool paused, struct error *error);
