/* The managers of shared stacks, and what they have in common. Only for draft.c and themselves. */
#pragma once

#include "cli/stack/draft.h"

/* Ends each line that wmlrc itself has written into a file. */
#define MANAGER_MARK " # wmlrc enable"

struct manager {
    const char *stacks[3];             /* the files that it writes, then NULL */
    bool (*manages)(const char *path); /* whether it does so here; NULL for always */
    bool (*is_outdated)(void);         /* may be NULL */
    void (*tidy)(void);                /* removes what it no longer needs; may be NULL */
    /* Leaves the new stacks in the draft's folder, and changes nothing that a login reads. */
    bool (*prepare)(const struct draft *draft, struct error *error);
    bool (*install)(const struct draft *draft, struct error *error);
};

extern const struct manager pam_auth_update_manager, authselect_manager, plain_file_manager;

/* The file `name` in `folder`. The caller frees the text. */
char *manager_load(const char *folder, const char *name, struct error *error);
bool manager_save(const char *folder, const char *name, const char *text, struct error *error);
bool manager_copy(const char *from, const char *to, const char *name, struct error *error);

/* `text` with `line` and the mark inserted at `at`, which points into it. The caller frees it. */
char *manager_insert(const char *text, const char *at, const char *line);

/* Runs a program with a clean environment, and returns its output for the caller to free. If it
 * fails, the error is the first line of its complaint. */
char *manager_run(const char *const *arguments, struct error *error);

void manager_delete_tree(const char *path);
