#include "cli/doctor/findings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "common/base/text.h"

static const char *const grade_names[GRADE_COUNT] = {"ok", "skipped", "warning", "problem"};

void found(struct findings *findings, enum grade grade, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct printable message = printable_list(format, arguments);
    va_end(arguments);
    if (findings->list)
        json_array_append_new(findings->list,
                              json_pack("{ss ss ss sn}", "area", findings->area, "grade",
                                        grade_names[grade], "message", message.text, "fix"));
    else
        printf("%-8s %-12s %s\n", grade_names[grade], findings->area, message.text);
    findings->problems += grade == GRADE_PROBLEM;
}

void mend(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct printable fix = printable_list(format, arguments);
    va_end(arguments);
    if (findings->list)
        json_object_set_new(json_array_get(findings->list, json_array_size(findings->list) - 1),
                            "fix", json_string(fix.text));
    else
        printf("%22s$ %s\n", "", fix.text);
}

struct shell_word shell_word(const char *text)
{
    static const char quoted_quote[] = "'\\''";
    struct shell_word word = {"'"};
    char *end = word.text + 1, *last = word.text + sizeof word.text - sizeof quoted_quote - 1;
    bool plain = *text != '\0';
    for (const char *letter = text; *letter && end < last; letter++) {
        plain &= isalnum((unsigned char)*letter) || strchr("/._-@+:", *letter);
        end = *letter == '\'' ? stpcpy(end, quoted_quote) : mempcpy(end, letter, 1);
    }
    *end = '\'';
    if (plain)
        text_copy(word.text, sizeof word.text, text);
    return word;
}

const char *settings_file(void)
{
    return config_path ? config_path : SETTINGS_PATH;
}
