/* What a stack does with the face line, found by simulating logins on it. */
#pragma once

#include "cli/stack/stack.h"

#define FACE_LINE(on_success) "auth [" FACE_CONTROL(on_success) "] " FACE_MODULE " listed"
#define FACE_CONTROL(on_success) "success=" on_success " auth_err=die conv_err=die default=ignore"

/* Whether the stack has a line that acts for this service: one without `listed`, or with a list
 * that names it. */
bool review_face_is_on(const struct stack *stack, const char *service);

/* Whether the right password gets in and a wrong one does not: for a service that has no face
 * login, and once pam_wmlrc has been removed. */
bool review_face_off(const struct stack *stack, struct error *error);
bool review_face_removed(const struct stack *stack, struct error *error);

/* Whether the stack, which must have a face line, is sound whatever that returns. The error says
 * what would go wrong, and where. */
bool review_face(const struct stack *stack, struct error *error);

typedef bool review_function(const struct stack *stack, struct error *error);

/* For a stack that fails `review`: a line whose module is unknown and might, by doing something
 * other than was guessed, make it pass. NULL if the fault is certain. */
const struct line *review_find_doubt(const struct stack *stack, review_function *review);

/* Whether an earlier line's jump passes over this one, and so counts it. */
bool review_is_jumped_over(const struct stack *stack, const struct line *line);

/* Howdy's line, which up to its version 2 is one for pam_python, or NULL. */
const struct line *review_find_howdy(const struct stack *stack);

/* Where a sound face line would go. */
struct place_for_line {
    char line[128];
    const struct line *before;
};

/* For a stack without a face line. False if there is no sound place. */
bool review_find_place(const struct stack *stack, struct place_for_line *place);
