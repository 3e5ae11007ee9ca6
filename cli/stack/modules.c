#include "cli/stack/modules.h"

#include <security/_pam_types.h>
#include <stdlib.h>
#include <string.h>

#include "cli/stack/control.h"
#include "common/base/memory.h"

/* Without "pam_" and ".so", and each between spaces. */
static const char *const names[] = {
    [MODULE_PASSWORD] = " unix sss ldap krb5 winbind systemd_home radius_auth extrausers userdb "
                        "pwdfile ",
    [MODULE_BYSTANDER] = " sepermit selinux_permit ",
    [MODULE_OTHER] =
        /* Other credentials. */
    " wmlrc howdy fprintd biometric pkcs11 p11 sss_gss u2f yubico oath google_authenticator "
    /* Conditions. */
    "permit deny faillock rootok wheel succeed_if localuser usertype nologin securetty shells "
    "access listfile time "
    /* Side effects. */
    "env echo warn faildelay group cap gdm gnome_keyring kwallet kwallet5 mount ecryptfs fscrypt "
    "systemd_loadkey ",
};

enum module_kind line_module_kind(const struct line *line)
{
    if (!*line->module)
        return MODULE_OTHER;
    const char *file = basename(line->module), *ending = strstr(file, ".so");
    if (strncmp(file, "pam_", 4) != 0 || !ending || strlen(ending) != 3)
        return MODULE_UNKNOWN;
    char *word = formatted(" %.*s ", (int)(ending - file - 4), file + 4);
    enum module_kind kind = MODULE_OTHER;
    while (kind != MODULE_UNKNOWN && !strstr(names[kind], word))
        kind--;
    free(word);
    return kind;
}

bool line_is_way_in(const struct line *line)
{
    int on_success = control_action(line->control, PAM_SUCCESS);
    return on_success > 0 || on_success == ACTION_DONE;
}

bool line_is_other_way_in(const struct line *line)
{
    return line_is_way_in(line) && control_action(line->control, PAM_AUTH_ERR) == ACTION_IGNORE;
}
