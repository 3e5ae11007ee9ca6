#include "common/base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* For a character beyond ASCII. */
static bool is_harmless(uint32_t code)
{
    bool control = code < 0xa0;
    bool reorders = code == 0x61c || code == 0x200e || code == 0x200f ||
                    (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool invalid = (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff;
    return !control && !reorders && !invalid;
}

/* The bytes in the harmless character at `text`, or 0. mbrtowc() would obey the locale, which in
 * the PAM module belongs to the host program. */
static size_t harmless_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *byte = (const uint8_t *)text;
    if (*byte < 0x80)
        return *byte >= ' ' && *byte <= '~';
    if (*byte < 0xc0 || *byte >= 0xf8)
        return 0;
    size_t length = *byte < 0xe0 ? 2 : *byte < 0xf0 ? 3 : 4;
    uint32_t code = *byte & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((byte[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (byte[i] & 0x3fU);
    }
    return code >= least[length] && is_harmless(code) ? length : 0;
}

struct printable printable(const char *text)
{
    struct printable result = {0};
    size_t used = 0;
    while (*text && used + sizeof "\\xNN" <= sizeof result.text) {
        size_t length = harmless_length(text);
        if (length == 0)
            used += (size_t)sprintf(result.text + used, "\\x%02x", (uint8_t)*text++);
        while (length-- > 0)
            result.text[used++] = *text++;
    }
    return result;
}

struct printable printable_list(const char *format, va_list arguments)
{
    struct printable raw;
    vsnprintf(raw.text, sizeof raw.text, format, arguments);
    return printable(raw.text);
}

bool text_is_plain(const char *text)
{
    for (size_t length; *text; text += length) {
        length = harmless_length(text);
        if (!length)
            return false;
    }
    return true;
}

bool text_copy(char *to, size_t size, const char *from)
{
    size_t length = strnlen(from, size - 1);
    memcpy(to, from, length);
    memset(to + length, 0, size - length);
    return from[length] == '\0';
}

int text_index(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return (int)i;
    return -1;
}

char *text_after_bom(char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}
