/* A simulated login: libpam's walk through a stack, with each module's result assumed.
 *
 * Unless a module's name or its line's guess says more, the control does. A line whose success cuts
 * the stack short is a way in: it fails if that is ignored, and otherwise passes only for the right
 * user, as a smart card does. Any other line is a check, which passes. */
#pragma once

#include "cli/stack/stack.h"

struct scenario {
    int face; /* the result of pam_wmlrc */
    bool password_right;
    bool faillocked;
    const struct line *way_in; /* if not NULL, it succeeds, and earlier ways in do not */
};

struct simulation {
    bool admitted;
    bool password_tried; /* after the face */
    bool ran[STACK_LINES_MAX];
};

struct simulation simulate(const struct stack *stack, struct scenario scenario);

/* The last line that a jump over `count` lines from line `from` skips, or stack->count if there are
 * too few. A substack counts as one line. */
size_t jump_end(const struct stack *stack, size_t from, int count);
