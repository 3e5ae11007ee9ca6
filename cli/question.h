/* Asking the person at the keyboard. */
#pragma once

#include <stdbool.h>

/* Puts the question, made printable, on stderr. Anything but yes is no. */
__attribute__((format(printf, 1, 2))) bool question_ask(const char *format, ...);
