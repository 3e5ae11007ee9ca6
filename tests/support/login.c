#include "tests/support/login.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <security/pam_ext.h>
#pragma GCC visibility pop

#include "common/base/memory.h"
#include "tests/support/rig.h"

static struct login *current;

/* Takes the place of libpam's, so that a test can read the module's log. */
void pam_syslog(const pam_handle_t *pamh, int priority, const char *fmt, ...)
{
    (void)pamh, (void)priority;
    size_t used = strlen(current->logged);
    va_list arguments;
    va_start(arguments, fmt);
    vsnprintf(current->logged + used, sizeof current->logged - used, fmt, arguments);
    va_end(arguments);
}

static int converse(int count, const struct pam_message **messages, struct pam_response **replies,
                    void *context)
{
    struct login *login = context;
    if (login->conversation == CONVERSATION_FAILS)
        return PAM_CONV_ERR;
    *replies = allocate((size_t)count, sizeof **replies);
    for (int i = 0; i < count && login->conversation != CONVERSATION_NULL; i++) {
        size_t used = strlen(login->shown);
        snprintf(login->shown + used, sizeof login->shown - used, "%s\n", messages[i]->msg);
        if (messages[i]->msg_style != PAM_PROMPT_ECHO_OFF)
            continue;
        const char *answer = login->answers[login->prompts++ % (int)COUNT_OF(login->answers)];
        (*replies)[i].resp = strdup(answer ? answer : "");
    }
    return PAM_SUCCESS;
}

static void write_stack(const struct login *login)
{
    char build[PATH_MAX];
    assert_non_null(realpath(build_folder(), build));
    write_text(scratch("other"), "");
    write_text(scratch("locker"),
               path_of("%s\nauth %s %s/pam_wmlrc.so socket=%s %s\n%s\n",
                       login->before ? login->before : "",
                       login->with_password
                           ? "[success=done auth_err=die conv_err=die default=ignore]"
                           : "required",
                       build, login->socket ? login->socket : rig_socket(),
                       login->arguments ? login->arguments : "",
                       login->with_password ? "auth required pam_exec.so expose_authtok quiet "
                                              "/bin/grep -qzx [" PASSWORD "]"
                                            : ""));
}

int log_in(struct login *login)
{
    current = login;
    login->prompts = 0;
    login->shown[0] = login->logged[0] = '\0';
    write_stack(login);
    struct pam_conv conversation = {login->conversation == CONVERSATION_MISSING ? NULL : converse,
                                    login};
    pam_handle_t *pam;
    assert_int_equal(pam_start_confdir("locker", login->user ? login->user : me(), &conversation,
                                       scratch("."), &pam),
                     PAM_SUCCESS);
    if (login->remote_host)
        pam_set_item(pam, PAM_RHOST, login->remote_host);
    int result = pam_authenticate(pam, login->flags);
    login->credentials = pam_setcred(pam, PAM_ESTABLISH_CRED);
    pam_end(pam, result);
    current = NULL;
    return result;
}
