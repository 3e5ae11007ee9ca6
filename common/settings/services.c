#include "common/settings/services.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/settings/trust.h"

bool services_are_trusted(const struct stat *status)
{
    return S_ISREG(status->st_mode) && is_trustworthy(status) &&
           status->st_size <= SERVICES_BYTES_MAX;
}

char *services_name_in(char *line)
{
    char *name = text_after_bom(line);
    name += strspn(name, " \t");
    name[strcspn(name, " \t\r\n#")] = '\0';
    return name;
}

bool services_find(const char *path, bool (*visit)(const char *service, void *context),
                   void *context)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    struct stat status;
    bool trusted = fstat(fileno(file), &status) == 0 && services_are_trusted(&status);
    bool found = false;
    char *line = NULL;
    size_t size = 0;
    while (trusted && !found && getline(&line, &size, file) > 0) {
        const char *name = services_name_in(line);
        found = *name && visit(name, context);
    }
    free(line);
    fclose(file);
    return found;
}

static bool is_wanted(const char *service, void *wanted)
{
    return strcasecmp(service, wanted) == 0; /* libpam ignores case too */
}

bool services_include(const char *path, const char *service)
{
    return services_find(path, is_wanted, (void *)service);
}
