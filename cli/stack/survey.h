/* Every stack on the machine. */
#pragma once

#include "cli/stack/stack.h"

struct surveyed {
    const char *service;
    const struct stack *stack; /* NULL if it cannot be read, */
    const char *fault;         /* and then this says why */
    bool listed, face_is_on;
};

/* Calls `visit` for each service that has a file, then for each listed one that has none. */
void survey_stacks(void (*visit)(const struct surveyed *surveyed, void *context), void *context);
