#include "eval/progress.h"

#include <stdio.h>
#include <unistd.h>

void progress_show(const char *label, size_t done, size_t total)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (done >= total)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\r%-10s [%-*.*s] %zu of %zu\033[K", label, width,
                (int)(done * (size_t)width / total), full, done, total);
}
