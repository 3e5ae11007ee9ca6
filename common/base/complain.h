/* How the command-line programs report trouble. */
#pragma once

/* For `test` and `identify`: recognised, not recognised, could not look. */
enum { EXIT_YES = 0, EXIT_NO = 1, EXIT_TROUBLE = 2 };

/* Prints "wmlrc: " and the message, made printable, on stderr. Returns EXIT_TROUBLE. */
__attribute__((format(printf, 1, 2))) int complain(const char *format, ...);
