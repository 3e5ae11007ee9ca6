/* The PAM module. It runs inside someone else's process, so it only talks: to the user, and to the
 * service, which has the camera and the models. pam_wmlrc(8) has the table of results. */
#include <stdlib.h>
#include <string.h>
#include <syslog.h>

#pragma GCC visibility push(default)
#include <security/pam_ext.h>
#include <security/pam_modules.h>
#pragma GCC visibility pop

#include "common/base/text.h"
#include "common/settings/services.h"
#include "pam_wmlrc/ask.h"
#include "pam_wmlrc/caller.h"
#include "pam_wmlrc/options.h"

/* How long a hung service can delay the password prompt, and overrun its own timeout. */
static const double check_seconds = 2, overrun_seconds = 0.4;

struct login {
    pam_handle_t *pam;
    bool silent;
    struct options options;
    struct request request;
    struct descriptors passed; /* the program's own, so never closed here */
};

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t")] == '\0';
}

static struct answer ask_and_log(struct login *login, enum request_kind kind, double seconds)
{
    login->request.kind = kind;
    struct answer answer = ask(login->options.socket, &login->request, &login->passed, seconds);
    if (answer.outcome == OUTCOME_FAULT)
        pam_syslog(login->pam, LOG_ERR, "face login is unavailable: %s",
                   printable(answer.reason.text).text);
    else if (login->options.debug)
        pam_syslog(login->pam, LOG_DEBUG, "%s: %s: %s", kind == REQUEST_CHECK ? "check" : "attempt",
                   outcome_names[answer.outcome], printable(answer.reason.text).text);
    return answer;
}

static void say_why(const struct login *login, const struct answer *answer)
{
    if (!login->silent && answer->outcome != OUTCOME_CANCELLED)
        pam_error(login->pam, "Face login: %s", printable(answer->reason.text).text);
}

/* True on a blank answer. Otherwise sets the module's result, and hands a typed password on. */
static bool wants_face(const struct login *login, bool nod, int *result)
{
    char *typed = NULL;
    bool answered =
        pam_prompt(login->pam, PAM_PROMPT_ECHO_OFF, &typed,
                   "Password for %s, or Enter %s: ", printable(login->request.user).text,
                   nod ? "and nod" : "for face") == PAM_SUCCESS &&
        typed;
    bool blank = answered && is_blank(typed);
    if (answered && !blank)
        pam_set_item(login->pam, PAM_AUTHTOK, typed);
    if (typed)
        explicit_bzero(typed, strlen(typed));
    free(typed);
    *result = answered ? PAM_AUTHINFO_UNAVAIL : PAM_CONV_ERR;
    return blank;
}

static int attempt(struct login *login, const struct answer *check)
{
    if (!login->silent)
        pam_info(login->pam, "%s",
                 check->nod && !login->options.prompt ? "Looking; nod..." : "Looking...");
    struct answer answer =
        ask_and_log(login, REQUEST_ATTEMPT, check->timeout_ms / 1000.0 + overrun_seconds);
    if (answer.outcome == OUTCOME_RECOGNISED)
        return PAM_SUCCESS;

    say_why(login, &answer);
    if (answer.outcome == OUTCOME_LOCKED_OUT)
        return PAM_MAXTRIES;
    /* After a blank answer the stack must stop here, or pam_unix would count a wrong password. */
    return login->options.prompt || outcome_refuses_face(answer.outcome) ? PAM_AUTH_ERR
                                                                         : PAM_AUTHINFO_UNAVAIL;
}

static int authenticate(struct login *login)
{
    struct request *request = &login->request;
    const char *service = caller_service(login->pam), *user = NULL;
    if (login->options.listed && !services_include(login->options.listed, service))
        return PAM_AUTHINFO_UNAVAIL;
    if (login->options.prompt && !is_blank(caller_item(login->pam, PAM_AUTHTOK)))
        return PAM_AUTHINFO_UNAVAIL;
    int result = pam_get_user(login->pam, &user, NULL);
    if (result == PAM_CONV_ERR)
        return PAM_CONV_ERR;
    if (result != PAM_SUCCESS || !user || !text_copy(request->user, sizeof request->user, user))
        return PAM_AUTHINFO_UNAVAIL;
    text_copy(request->service, sizeof request->service, service);
    request->remote = caller_is_remote(login->pam);
    caller_add_agent(login->pam, &login->passed);

    struct answer check = ask_and_log(login, REQUEST_CHECK, check_seconds);
    if (check.outcome == OUTCOME_LOCKED_OUT) {
        say_why(login, &check);
        return PAM_MAXTRIES;
    }
    if (check.outcome != OUTCOME_DONE)
        return PAM_AUTHINFO_UNAVAIL;
    if (login->options.prompt && !wants_face(login, check.nod, &result))
        return result;
    return attempt(login, &check);
}

int pam_sm_authenticate(pam_handle_t *pamh, int flags, int argc, const char **argv)
{
    struct login login = {
        .pam = pamh, .silent = (unsigned)flags & PAM_SILENT, .request.magic = WIRE_MAGIC};
    struct error error;
    if (options_parse(argc, argv, &login.options, &error))
        return authenticate(&login);
    pam_syslog(pamh, LOG_ERR, "face login is unavailable: %s", printable(error.text).text);
    return PAM_AUTHINFO_UNAVAIL;
}

/* A face brings no credentials. Failing here would fail logins that went by password. */
int pam_sm_setcred(pam_handle_t *pamh, int flags, int argc, const char **argv)
{
    (void)pamh, (void)flags, (void)argc, (void)argv;
    return PAM_SUCCESS;
}
