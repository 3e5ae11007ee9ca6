#include "pam_wmlrc/caller.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/settings/services.h"

const char *caller_item(pam_handle_t *pam, int type)
{
    const void *text = NULL;
    return pam_get_item(pam, type, &text) == PAM_SUCCESS && text ? text : "";
}

/* Listing the shared stack itself would give face login to any server that names it too. */
const char *caller_service(pam_handle_t *pam)
{
    static const char *const shared[] = {XSECURELOCK_STACKS};
    const char *service = caller_item(pam, PAM_SERVICE);
    bool in_xsecurelock = strcmp(program_invocation_short_name, "authproto_pam") == 0;
    return in_xsecurelock && text_index(service, shared, COUNT_OF(shared)) >= 0 ? XSECURELOCK
                                                                                : service;
}

/* xsecurelock says "localhost" to mean this desk, but so does a server reached through a tunnel.
 * Servers that log users in run as root. One that a user runs may still be sshd, whose terminal is
 * named "ssh" while it authenticates. */
bool caller_is_remote(pam_handle_t *pam)
{
    const char *host = caller_item(pam, PAM_RHOST);
    bool local_locker = strcmp(host, "localhost") == 0 && getuid() != 0 &&
                        strcmp(caller_item(pam, PAM_TTY), "ssh") != 0;
    return *host && !local_locker;
}

void caller_add_agent(pam_handle_t *pam, struct descriptors *passed)
{
    struct stat input;
    if (strcmp(caller_item(pam, PAM_SERVICE), "polkit-1") == 0 && getuid() == 0 &&
        fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode))
        passed->fds[passed->count++] = STDIN_FILENO;
}
