/* Putting the face line into the stacks that services share, and taking it out.
 *
 * Each distribution has its own manager for those files. A change is first made on copies, and is
 * installed only if no service's password would suffer. */
#pragma once

#include "cli/stack/stack.h"

enum { MANAGER_COUNT = 3 };

struct draft {
    bool on; /* set by the caller: whether the line goes in, or out */
    char root[32];
    char folder[48]; /* has the new stacks: for stack_load() */
    bool prepared[MANAGER_COUNT];
};

/* Drafts the change for the shared stack that `stack` includes. Fails, with the reason, if it
 * includes none, if an edit by hand would be lost, or if any service's password would suffer. */
bool draft_prepare(struct draft *draft, const struct stack *stack, struct error *error);

/* Installs all that was prepared. */
bool draft_install(const struct draft *draft, struct error *error);

/* Call it whether or not the others succeeded. */
void draft_discard(struct draft *draft);

/* Whether the stack's face line is in a copy of the distribution's stack, which has changed since.
 * Drafting the line again brings the copy up to date. */
bool draft_is_due(const struct stack *stack);

/* Takes the line out of every shared stack, and complains where it has to stay. */
void draft_withdraw_all(void);
