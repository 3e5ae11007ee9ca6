/* The folder of models, tallies and pauses. Files are named by uid, never by a user's text.
 * Whoever could write there could enrol, so each is checked by descriptor before it is believed. */
#pragma once

#include "core/model.h"
#include "enrolld/account.h"

#define STORE_EVERYONE ((uid_t)-1)

/* Checks the folder, after creating it if need be. The rest may be called only after this. */
bool store_prepare(const char *folder, struct error *error);

/* Opens "UID.`suffix`" with `flags`. Returns -1 on failure, with errno ENOENT if it is absent. */
int store_open(const char *folder, uid_t uid, const char *suffix, int flags, struct error *error);

/* Succeeds if it was absent too. */
bool store_delete(const char *folder, uid_t uid, const char *suffix, struct error *error);

/* The model filed under a uid. Without one it succeeds, with no looks. */
bool store_read_model(const char *folder, uid_t uid, struct model *model, struct error *error);

/* The same, but fails if the model names someone else: a uid can be given to a new person. */
bool store_load_model(const char *folder, const struct account *account, struct model *model,
                      struct error *error);

/* Replaces the file whole, or deletes it if there are no looks. Hold the lock from load to save. */
bool store_save_model(const char *folder, const struct model *model, struct error *error);

/* Waits for other writers. The lock lasts until the process ends. */
bool store_lock(const char *folder, struct error *error);

/* The uids that have a model, in order. The caller frees them. */
uid_t *store_list(const char *folder, size_t *count);

bool store_is_paused(const char *folder, uid_t uid);
bool store_set_paused(const char *folder, uid_t uid, bool paused, struct error *error);
