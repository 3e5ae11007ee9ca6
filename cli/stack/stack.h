/* A service's `auth` stack as libpam reads it, with the includes unfolded. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"

#define STACK_FOLDER "/etc/pam.d"
#define FACE_MODULE "pam_wmlrc.so"

enum { STACK_BYTES_MAX = 256 * 1024 };
enum { STACK_LINES_MAX = 128, STACK_FILES_MAX = 32, LINE_ARGUMENTS_MAX = 32 };

/* What a simulated login takes an unknown module to do. */
enum guess { GUESS_BY_CONTROL, GUESS_PASSWORD, GUESS_PASSES, GUESS_FAILS, GUESS_COUNT };

struct line {
    const char *file;
    unsigned number;
    unsigned depth;      /* how many substacks it is inside */
    const char *control; /* without its brackets */
    const char *module;  /* as written; empty for the head of a substack */
    int argument_count;
    const char *arguments[LINE_ARGUMENTS_MAX];
    enum guess guess;
};

struct stack {
    size_t count, file_count;
    struct line lines[STACK_LINES_MAX];
    struct {
        char *path, *text;
    } files[STACK_FILES_MAX];
};

/* A service with no `auth` lines gets those of "other", and xsecurelock the shared stack. Files in
 * the folder `draft`, unless it is NULL, stand in for the machine's. */
struct stack *stack_load(const char *service, const char *draft, struct error *error);
void stack_free(struct stack *stack);

/* The first line for the module with this file name, or NULL. */
const struct line *stack_find(const struct stack *stack, const char *module);

bool line_runs(const struct line *line, const char *module);
bool line_has_argument(const struct line *line, const char *argument);

bool service_has_file(const char *service);

/* Calls `visit` once for each service that has a file, in name order, until it returns true.
 * Returns whether it did. */
bool stacks_find(bool (*visit)(const char *service, void *context), void *context);

/* Whether libpam would find the module, given as in a line. */
bool module_is_installed(const char *module);
