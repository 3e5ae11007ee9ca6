#include "cli/stack/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/settings/services.h"

/* Not the list itself: any user could lock that, and keep root waiting. */
#define LOCK_PATH "/run/wmlrc-services.lock"

bool listing_lock(struct error *error)
{
    if (geteuid() != 0)
        return FAIL(error, "only root may do that; try sudo");
    umask(022);
    int fd = open(LOCK_PATH, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return (fd >= 0 && flock(fd, LOCK_EX) == 0) || FAIL(error, "cannot lock " LOCK_PATH ": %m");
}

bool listing_check(struct error *error)
{
    char path[] = SERVICES_PATH;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return FAIL(error, SERVICES_PATH ": %m");
    if (exists && !(services_are_trusted(&status) && status.st_mode & S_IROTH))
        return FAIL(error, SERVICES_PATH " must be a small file of root's, with mode 644");
    return stat(dirname(path), &status) != 0 ||
           (status.st_uid == 0 && (status.st_mode & (S_IXOTH | S_IWOTH)) == S_IXOTH) ||
           FAIL(error, "%s must be a folder of root's, with mode 755", path);
}

static bool is_any(const char *service, void *context)
{
    (void)service, (void)context;
    return true;
}

bool listing_is_empty(void)
{
    return !services_find(SERVICES_PATH, is_any, NULL);
}

bool listing_clear(struct error *error)
{
    return unlink(SERVICES_PATH) == 0 || errno == ENOENT ||
           FAIL(error, "cannot delete " SERVICES_PATH ": %m");
}

static void drop_lines(char *text, const char *service)
{
    char *kept = text;
    for (char *line = text_after_bom(text), *next; *line; line = next) {
        next = strchrnul(line, '\n');
        next += *next == '\n';
        size_t length = (size_t)(next - line);
        char *copy = formatted("%.*s", (int)length, line);
        if (strcasecmp(services_name_in(copy), service) != 0)
            kept = (char *)memmove(kept, line, length) + length;
        free(copy);
    }
    *kept = '\0';
}

bool listing_set(const char *service, bool listed, struct error *error)
{
    if (services_include(SERVICES_PATH, service) == listed)
        return true;
    size_t size = 0;
    char *old =
        access(SERVICES_PATH, F_OK) == 0
            ? file_load(SERVICES_PATH, SERVICES_BYTES_MAX - strlen(service) - 2, &size, error)
            : allocate(1, 1);
    if (!old)
        return false;
    if (strlen(old) != size) {
        free(old);
        return FAIL(error, SERVICES_PATH " is not UTF-8 text; save it as UTF-8");
    }
    drop_lines(old, service);
    const char *line_end = *old && old[strlen(old) - 1] != '\n' ? "\n" : "";
    char *text = listed ? formatted("%s%s%s\n", old, line_end, service) : formatted("%s", old);
    mkdir(dirname((char[]){SERVICES_PATH}), 0755);
    bool written =
        *text ? file_replace(SERVICES_PATH, text, strlen(text), 0644, error) : listing_clear(error);
    free(text);
    free(old);
    return written;
}
