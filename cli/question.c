#include "cli/question.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/text.h"

bool question_ask(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s [y/N] ", printable_list(format, arguments).text);
    va_end(arguments);
    char answer[16];
    bool answered = fgets(answer, sizeof answer, stdin);
    if (!answered || !isatty(STDIN_FILENO))
        fputc('\n', stderr);
    return answered && rpmatch(answer) > 0;
}
