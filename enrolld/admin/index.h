/* A summary of every look, for the requests that concern all users: listing them, and finding
 * look-alikes. With many looks it is kept in all.index, so that only changed models are read again.
 * No login depends on it. */
#pragma once

#include "common/wire/wire.h"
#include "core/signature.h"
#include "enrolld/store.h"

struct summary {
    uint32_t uid;
    uint32_t lookalike; /* another account's uid, STORE_EVERYONE for none, or INDEX_NOT_COMPARED */
    uint64_t stamp;     /* of the model's file; it changes with any write */
    uint64_t confirmed; /* the credentials under which the owner last passed, or 0 */
    char user[MODEL_USER_SIZE];
    struct look_event look;
    struct signature signature;
};

#define INDEX_NOT_COMPARED ((uint32_t)-2)

struct index {
    const char *folder;
    int lock;
    size_t file_count;
    struct store_entry *files; /* every model, in order */
    size_t count;
    struct summary *summaries; /* in the same order; a damaged model has none */
    size_t changes;            /* since it was saved; whoever changes a summary adds to it */
};

/* Brings it up to date, and keeps others from it until it is closed. It cannot fail: without its
 * file or its lock it is only slower. */
void index_open(struct index *index, const char *folder);

/* Saves it if more than `unsaved` summaries have changed. */
void index_close(struct index *index, size_t unsaved);

/* One of that uid's summaries, or NULL. */
const struct summary *index_find(const struct index *index, uint32_t uid);

/* Erases what it holds of a user's face. */
bool index_forget(const char *folder, uid_t uid, struct error *error);

/* Fills in a summary for each of the model's looks. */
void index_summarise(const struct model *model, struct summary summaries[LOOKS_MAX]);
