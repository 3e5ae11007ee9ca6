#include "cli/stack/profile.h"

#include <fcntl.h>
#include <ftw.h>
#include <security/_pam_types.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/stack/review.h"
#include "common/base/file.h"
#include "common/base/memory.h"

#define UPDATER "/usr/sbin/pam-auth-update"
#define PROFILE_PATH "/usr/share/pam-configs/wmlrc"
#define STACK_PATH STACK_FOLDER "/" PROFILE_SERVICE
#define RECORD_PATH "/var/lib/pam/auth" /* what pam-auth-update last wrote */

enum { FILE_BYTES_MAX = 256 * 1024 };

/* Copies the files under $1, and runs pam-auth-update there with the other arguments. It gets a
 * debconf database of its own, since a package manager may be holding the machine's. */
static const char script[] =
    "root=$1; shift; mkdir -p $root\n"
    "[ -d $root/etc ] || cp -RL --parents " STACK_FOLDER "/common-* /var/lib/pam "
    "/usr/share/pam-configs $root || exit\n"
    "printf 'Config: db\\nTemplates: words\\n' >$root/debconf\n"
    "printf '\\nName: %s\\nDriver: File\\nFilename: %s\\n' db $root/db words $root/words "
    ">>$root/debconf\n"
    "DEBCONF_SYSTEMRC=$root/debconf exec " UPDATER " --root $root --package \"$@\"";

/* `option` may be NULL, to change no profile. */
static bool update(const char *root, const char *option, struct error *error)
{
    const char *arguments[] = {"sh", "-c", script, "sh", root, option, "wmlrc", NULL};
    const char *variables[] = {"PATH=/usr/sbin:/usr/bin:/sbin:/bin",
                               "DEBIAN_FRONTEND=noninteractive", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) /* it would advise --force */
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    pid_t pid;
    int status;
    bool ran =
        posix_spawn(&pid, "/bin/sh", &actions, NULL, (char **)arguments, (char **)variables) == 0 &&
        waitpid(pid, &status, 0) == pid && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    return ran || FAIL(error, "pam-auth-update failed");
}

static char *load_under(const char *root, const char *path, struct error *error)
{
    size_t size;
    char *full = formatted("%s%s", root, path);
    char *text = file_load(full, FILE_BYTES_MAX, &size, error);
    free(full);
    return text;
}

/* Whether pam-auth-update writes the machine's file again, byte for byte: before it takes the line
 * out, or after it has put the line in and taken it out. */
static bool can_reproduce(bool on, const struct draft *draft, struct error *error)
{
    char *root = formatted("%s/trial", draft->root);
    bool ran = on ? update(root, "--enable", error) && update(root, "--remove", error)
                  : update(root, NULL, error);
    char *again = ran ? load_under(root, STACK_PATH, error) : NULL;
    char *now = again ? load_under("", STACK_PATH, error) : NULL;
    bool same = now && (strcmp(now, again) == 0 || FAIL(error, STACK_PATH " was edited by hand"));
    free(now);
    free(again);
    free(root);
    return same;
}

/* pam-auth-update exits 0 when it declines. */
static bool took_effect(bool on, const struct draft *draft, struct error *error)
{
    struct stack *stack = stack_load(PROFILE_SERVICE, draft->folder, error);
    bool done = stack && ((stack_find(stack, FACE_MODULE) != NULL) == on ||
                          FAIL(error, "a file " STACK_FOLDER "/common-* was edited by hand"));
    stack_free(stack);
    return done;
}

struct comparison {
    const struct draft *draft;
    struct error *error;
};

static bool would_suffer(const char *service, void *context)
{
    const struct comparison *comparison = context;
    struct error cause;
    struct stack *before = stack_load(service, NULL, &cause);
    struct stack *after = stack_load(service, comparison->draft->folder, &cause);
    bool suffers = before && review_password(before, PAM_AUTHINFO_UNAVAIL, &cause) &&
                   !(after && review_password(after, PAM_AUTHINFO_UNAVAIL, &cause));
    if (suffers)
        error_set(comparison->error, "pam-auth-update would break %s: %s", service, cause.text);
    stack_free(before);
    stack_free(after);
    return suffers;
}

bool profile_draft(bool on, struct draft *draft, struct error *error)
{
    *draft = (struct draft){0};
    if (access(UPDATER, X_OK) != 0)
        return FAIL(error, "there is no pam-auth-update here");
    if (access(PROFILE_PATH, R_OK) != 0)
        return FAIL(error, "the profile " PROFILE_PATH " is not installed");
    *draft = (struct draft){.root = "/run/wmlrc-draft-XXXXXX"};
    if (!mkdtemp(draft->root))
        return FAIL(error, "cannot make a folder in /run: %m");
    snprintf(draft->folder, sizeof draft->folder, "%s" STACK_FOLDER, draft->root);
    return update(draft->root, on ? "--enable" : "--remove", error) &&
           took_effect(on, draft, error) && can_reproduce(on, draft, error) &&
           !stacks_find(would_suffer, &(struct comparison){draft, error});
}

static bool install(const struct draft *draft, const char *path, struct error *error)
{
    char *text = load_under(draft->root, path, error);
    bool installed = text && file_replace(path, text, strlen(text), 0644, error);
    free(text);
    return installed;
}

/* A line that its record lacks is an edit by hand to pam-auth-update, but the reverse is not. In
 * this order, being killed between the two leaves it in charge. */
bool profile_install(bool on, const struct draft *draft, struct error *error)
{
    return install(draft, on ? RECORD_PATH : STACK_PATH, error) &&
           install(draft, on ? STACK_PATH : RECORD_PATH, error);
}

static int delete_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

void profile_discard(struct draft *draft)
{
    enum { OPEN_FOLDERS_MAX = 8 };
    if (draft->folder[0])
        nftw(draft->root, delete_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
    *draft = (struct draft){0};
}
