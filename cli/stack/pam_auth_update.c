/* Debian and Ubuntu: pam-auth-update writes common-auth from profiles, and wmlrc ships one.
 *
 * It does not notice a jump that was changed by hand, and resets it, which can refuse every
 * password. So it runs only on a copy of the files. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/stack/manager.h"
#include "common/base/memory.h"

#define UPDATER "/usr/sbin/pam-auth-update"
#define PROFILE_PATH "/usr/share/pam-configs/wmlrc"
#define STACK "common-auth"
#define RECORD_FOLDER "/var/lib/pam" /* has what pam-auth-update last wrote */

/* Copies the files under $1, and runs pam-auth-update there with the other arguments. It gets a
 * debconf database of its own, since a package manager may be holding the machine's. */
static const char script[] =
    "root=$1; shift; mkdir -p $root\n"
    "[ -d $root/var ] || cp -RL --parents " STACK_FOLDER "/common-* " RECORD_FOLDER " "
    "/usr/share/pam-configs $root || exit\n"
    "printf 'Config: db\\nTemplates: words\\n' >$root/debconf\n"
    "printf '\\nName: %s\\nDriver: File\\nFilename: %s\\n' db $root/db words $root/words "
    ">>$root/debconf\n"
    "DEBCONF_SYSTEMRC=$root/debconf exec " UPDATER " --root $root --package \"$@\"";

/* `option` may be NULL, to change no profile. Its complaint is dropped: it would advise --force. */
static bool update(const char *root, const char *option, struct error *error)
{
    char *output = manager_run(
        (const char *[]){"/bin/sh", "-c", script, "sh", root, option, "wmlrc", NULL}, error);
    bool ran = output != NULL;
    free(output);
    return ran || FAIL(error, "pam-auth-update failed");
}

/* Whether pam-auth-update writes the machine's file again, byte for byte: before it takes the line
 * out, or after it has put the line in and taken it out. */
static bool can_reproduce(const struct draft *draft, struct error *error)
{
    char *root = formatted("%s/again", draft->root);
    bool ran = draft->on ? update(root, "--enable", error) && update(root, "--remove", error)
                         : update(root, NULL, error);
    char *again = ran ? manager_load(root, STACK_FOLDER "/" STACK, error) : NULL;
    char *now = again ? manager_load(STACK_FOLDER, STACK, error) : NULL;
    bool same = now && (strcmp(now, again) == 0 ||
                        FAIL(error, STACK_FOLDER "/" STACK " was edited by hand"));
    free(now);
    free(again);
    free(root);
    return same;
}

/* pam-auth-update exits 0 when it declines. */
static bool took_effect(const struct draft *draft, struct error *error)
{
    struct stack *stack = stack_load(STACK, draft->folder, error);
    bool done = stack && ((stack_find(stack, FACE_MODULE) != NULL) == draft->on ||
                          FAIL(error, "a file " STACK_FOLDER "/common-* was edited by hand"));
    stack_free(stack);
    return done;
}

static bool prepare(const struct draft *draft, struct error *error)
{
    if (access(UPDATER, X_OK) != 0)
        return FAIL(error, "there is no pam-auth-update here");
    if (access(PROFILE_PATH, R_OK) != 0)
        return FAIL(error, "the profile " PROFILE_PATH " is not installed");
    return update(draft->root, draft->on ? "--enable" : "--remove", error) &&
           took_effect(draft, error) && can_reproduce(draft, error);
}

/* A line that its record lacks is an edit by hand to pam-auth-update, but the reverse is not. So
 * the record gains the line first and loses it last, and being killed in between does no harm. */
static bool install(const struct draft *draft, struct error *error)
{
    char *records = formatted("%s" RECORD_FOLDER, draft->root);
    bool installed = (!draft->on || manager_copy(records, RECORD_FOLDER, "auth", error)) &&
                     manager_copy(draft->folder, STACK_FOLDER, STACK, error) &&
                     (draft->on || manager_copy(records, RECORD_FOLDER, "auth", error));
    free(records);
    return installed;
}

const struct manager pam_auth_update_manager = {
    .stacks = {STACK}, .prepare = prepare, .install = install};
