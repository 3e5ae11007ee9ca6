/* A login played on paper: libpam's walk through a stack, with each module's result assumed.
 * No module is run. One that is not known here is taken to be another way in, which fails, if its
 * success would cut the stack short and its failure is ignored; otherwise a check, which passes. */
#pragma once

#include "cli/stack/stack.h"

struct scene {
    int face; /* the result of pam_wmlrc */
    bool password_right;
    bool faillocked;
    const struct line *way_in; /* if not NULL, it succeeds, and earlier ways in do not */
};

struct rehearsal {
    bool admitted;
    bool password_tried; /* after the face */
    bool ran[STACK_LINES_MAX];
};

struct rehearsal rehearse(const struct stack *stack, struct scene scene);

/* The last line that a jump over `count` lines from line `from` skips, or stack->count if there are
 * too few. A substack counts as one line. */
size_t jump_end(const struct stack *stack, size_t from, int count);

bool line_checks_password(const struct line *line);
bool line_is_other_way_in(const struct line *line);
