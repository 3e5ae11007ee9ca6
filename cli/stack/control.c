#include "cli/stack/control.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum { UNSET = INT_MIN };

/* In the order of PAM's numbers. */
static const char *const result_names[] = {"success",
                                           "open_err",
                                           "symbol_err",
                                           "service_err",
                                           "system_err",
                                           "buf_err",
                                           "perm_denied",
                                           "auth_err",
                                           "cred_insufficient",
                                           "authinfo_unavail",
                                           "user_unknown",
                                           "maxtries",
                                           "new_authtok_reqd",
                                           "acct_expired",
                                           "session_err",
                                           "cred_unavail",
                                           "cred_expired",
                                           "cred_err",
                                           "no_module_data",
                                           "conv_err",
                                           "authtok_err",
                                           "authtok_recover_err",
                                           "authtok_lock_busy",
                                           "authtok_disable_aging",
                                           "try_again",
                                           "ignore",
                                           "abort",
                                           "authtok_expired",
                                           "module_unknown",
                                           "bad_item",
                                           "conv_again",
                                           "incomplete"};

static const char *spelt_out(const char *control)
{
    static const char *const keywords[][2] = {
        {"required", "success=ok ignore=ignore default=bad"},
        {"requisite", "success=ok ignore=ignore default=die"},
        {"sufficient", "success=done default=ignore"},
        {"optional", "success=ok default=ignore"},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcasecmp(control, keywords[i][0]) == 0)
            return keywords[i][1];
    return control;
}

static int parse_action(const char *word)
{
    static const char *const names[] = {[-ACTION_IGNORE] = "ignore", [-ACTION_OK] = "ok",
                                        [-ACTION_DONE] = "done",     [-ACTION_BAD] = "bad",
                                        [-ACTION_DIE] = "die",       [-ACTION_RESET] = "reset"};
    int index = text_index(word, names, COUNT_OF(names));
    if (index >= 0)
        return -index;
    char *end;
    long lines = strtol(word, &end, 10);
    return *end == '\0' && lines > 0 && lines <= INT_MAX ? (int)lines : UNSET;
}

int control_action(const char *control, int result)
{
    char *pairs = formatted("%s", spelt_out(control)), *rest = pairs;
    int chosen = UNSET;
    for (const char *name; (name = strtok_r(NULL, " \t=", &rest));) {
        const char *word = strtok_r(NULL, " \t=", &rest);
        int action = word ? parse_action(word) : UNSET;
        int named = text_index(name, result_names, COUNT_OF(result_names));
        bool is_default = strcmp(name, "default") == 0;
        if (action == UNSET || (named < 0 && !is_default)) {
            chosen = UNSET;
            break;
        }
        if (named == result || (is_default && chosen == UNSET))
            chosen = action;
    }
    free(pairs);
    return chosen == UNSET ? ACTION_BAD : chosen;
}
