/* What a stack does with the face line, found by rehearsing logins on it. */
#pragma once

#include "cli/stack/stack.h"

/* Whether the stack has a line that acts for this service: one without `listed`, or with a list
 * that names it. */
bool review_face_is_on(const struct stack *stack, const char *service);

/* Whether the right password gets in and a wrong one does not, while pam_wmlrc returns `face`. */
bool review_password(const struct stack *stack, int face, struct error *error);

/* Whether the stack, which must have a face line, is sound whatever that returns. The error says
 * what would go wrong, and where. */
bool review_face(const struct stack *stack, struct error *error);

/* Howdy's line, which up to its version 2 is one for pam_python, or NULL. */
const struct line *review_find_howdy(const struct stack *stack);

/* Where a sound face line would go. */
struct place_for_line {
    char line[128];
    const struct line *before;
};

/* For a stack without a face line. False if there is no sound place. */
bool review_find_place(const struct stack *stack, struct place_for_line *place);
