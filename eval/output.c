#include "eval/output.h"

#include <sys/stat.h>

bool output_spares(const char *path, const char *list, struct error *error)
{
    struct stat first, second;
    bool same = path && stat(path, &first) == 0 && stat(list, &second) == 0 &&
                first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    return !same || FAIL(error, "%s is one of the lists; name another file to write", path);
}
