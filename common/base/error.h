/* Why something failed, as a sentence for a person. A function that takes a `struct error *` fills
 * it in exactly when it returns false or NULL. */
#pragma once

#include <stdbool.h>

enum { ERROR_SIZE = 512 };

struct error {
    char text[ERROR_SIZE];
};

/* Sets the text. "%m" is errno's message, and the old text may be an argument. Keeps errno. */
__attribute__((format(printf, 2, 3))) void error_set(struct error *error, const char *format, ...);

/* For `return FAIL(error, ...)`. A macro, so that analysers can see that it is false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
