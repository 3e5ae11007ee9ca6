#include "common/base/complain.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/text.h"

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct printable message = printable_list(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "wmlrc: %s\n", message.text);
    return EXIT_TROUBLE;
}
