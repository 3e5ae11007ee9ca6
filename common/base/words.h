/* A short list of names, such as groups or PAM services. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WORDS_BYTES = 1024 };

/* Zeroed, it is empty. Each word ends with a NUL, and an empty one ends the list. */
struct words {
    char text[WORDS_BYTES];
};

/* False if the word is empty or there is no room. */
bool words_add(struct words *words, const char *word);

/* The word after `word`, or with NULL the first. NULL at the end. */
const char *words_next(const struct words *words, const char *word);
