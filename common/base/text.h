/* Users' text, made harmless for logs, terminals and JSON. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct printable {
    char text[1024];
};

/* `text` as valid UTF-8 on one line: control characters, direction overrides and stray bytes become
 * \xNN. Long text is cut. Use it in place: printf("%s", printable(name).text). */
struct printable printable(const char *text);

/* The same for formatted text. */
__attribute__((format(printf, 1, 0))) struct printable printable_list(const char *format,
                                                                      va_list arguments);

/* Whether printable() would escape nothing. */
bool text_is_plain(const char *text);

/* Copies into a buffer of `size` bytes and zeroes the rest. False when the text had to be cut. */
bool text_copy(char *to, size_t size, const char *from);

/* Whether a character array that came from outside is ended. */
#define TEXT_ENDS(array) ((array)[sizeof(array) - 1] == '\0')

/* The index of `word` among `count` words, or -1. */
int text_index(const char *word, const char *const *words, size_t count);

/* `text` past its UTF-8 byte-order mark, if it has one. */
char *text_after_bom(char *text);
