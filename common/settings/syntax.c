#include "common/settings/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"

/* A setting that is added at the end. An unclosed comment or string swallows it with the rest. */
#define LAST_SETTING "wmlrc-end-of-file"

/* The bytes in the line end at `text`, or 0. Editors break lines at all of these. */
static size_t line_end_length(const char *text)
{
    static const char *const ends[] = {"\r\n", "\n",       "\r",     "\v",
                                       "\f",   "\xc2\x85", "\u2028", "\u2029"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (strncmp(text, ends[i], strlen(ends[i])) == 0)
            return strlen(ends[i]);
    return 0;
}

/* libconfig ends a comment only at a line feed. */
static void unify_line_ends(char *text)
{
    char *to = text;
    while (*text) {
        size_t length = line_end_length(text);
        *to++ = (char)(length ? '\n' : *text);
        text += length ? length : 1;
    }
    *to = '\0';
}

/* An included file is one whose owner nobody has checked. */
static bool has_no_include(const char *text, struct error *error)
{
    for (unsigned line = 1; *text; line++) {
        if (strncmp(text + strspn(text, " \t"), "@include", strlen("@include")) == 0)
            return FAIL(error, "line %u: @include is not allowed; put those settings here", line);
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return true;
}

static bool is_ascii_line(const char *text, int number)
{
    for (int line = 1; *text && line <= number; line += *text++ == '\n')
        if (line == number && !isascii(*text))
            return false;
    return true;
}

static bool parse(const char *text, config_t *config, struct error *error)
{
    config_set_auto_convert(config, true);
    if (config_read_string(config, text))
        return true;
    int line = config_error_line(config);
    return FAIL(error, "line %d: %s%s", line, config_error_text(config),
                is_ascii_line(text, line) ? ""
                                          : "; is there a no-break space or a curly quote in it?");
}

static bool reaches_the_end(config_t *config, struct error *error)
{
    return config_setting_remove(config_root_setting(config), LAST_SETTING) ||
           FAIL(error, "a /* comment or a quotation mark is never closed");
}

bool syntax_read(char *text, config_t *config, struct error *error)
{
    char *lines = formatted("%s\n" LAST_SETTING " = 0;", text_after_bom(text));
    unify_line_ends(lines);
    bool valid = has_no_include(lines, error) && parse(lines, config, error) &&
                 reaches_the_end(config, error);
    free(lines);
    return valid;
}
