/* Fedora: authselect writes the shared stacks from a profile, again at each of its updates. So the
 * line goes into a profile of wmlrc's own, which is selected with the same features. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/stack/authselect_profile.h"
#include "cli/stack/manager.h"
#include "common/base/memory.h"

#define PROGRAM "/usr/bin/authselect"
#define PARENT "/etc/authselect/"
#define OURS "custom/wmlrc"
#define CANDIDATE_NAME "wmlrc-draft"
#define CANDIDATE "custom/" CANDIDATE_NAME

enum { FEATURES_MAX = 64 };

/* What `authselect current` says. */
struct selection {
    char *text, *base_folder;
    const char *profile, *base; /* they differ if the profile is ours */
    const char *features[FEATURES_MAX + 1];
};

/* `words` and `features` end with NULL. The caller frees the output. */
static char *ask(const char *const *words, const char *const *features, struct error *error)
{
    const char *arguments[FEATURES_MAX + 16] = {PROGRAM};
    size_t count = 1;
    for (const char *const *word = words; *word; word++)
        arguments[count++] = *word;
    while (features && *features)
        arguments[count++] = *features++;
    char *output = manager_run(arguments, error);
    if (!output)
        error_set(error, "`authselect %s` failed: %s", words[0], error->text);
    return output;
}

static bool run(const char *const *words, const char *const *features, struct error *error)
{
    char *output = ask(words, features, error);
    bool ran = output != NULL;
    free(output);
    return ran;
}

static bool is_ours(const struct selection *selection)
{
    return strcmp(selection->profile, OURS) == 0;
}

/* Release the selection whether or not this succeeds. */
static bool selection_read(struct selection *selection, struct error *error)
{
    *selection = (struct selection){0};
    if (access(PROGRAM, X_OK) != 0)
        return FAIL(error, "the shared stacks are links, but there is no authselect here");
    char *rest = selection->text = ask((const char *[]){"current", "--raw", NULL}, NULL, error);
    if (!rest)
        return false;
    selection->profile = selection->base = strtok_r(NULL, " \n", &rest);
    for (size_t i = 0; i < FEATURES_MAX; i++)
        selection->features[i] = strtok_r(NULL, " \n", &rest);
    if (!selection->profile || strtok_r(NULL, " \n", &rest))
        return FAIL(error, "`authselect current` names no profile, or over %d features",
                    FEATURES_MAX);
    if (is_ours(selection) && (selection->base_folder = profile_base(PARENT OURS)))
        selection->base = basename(selection->base_folder);
    return true;
}

static void selection_release(struct selection *selection)
{
    free(selection->base_folder);
    free(selection->text);
}

/* A copy of the administrator's own profile would hide their later edits to it. */
static bool may_change(const struct selection *selection, struct error *error)
{
    if (strncmp(selection->base, "custom/", strlen("custom/")) == 0)
        return FAIL(
            error,
            "authselect's profile is your own: make any change in the templates under " PARENT
            "%s, then run `authselect apply-changes`",
            selection->base);
    if (access(PARENT OURS, F_OK) == 0 && !profile_is_pristine(PARENT OURS))
        return FAIL(error, PARENT OURS " was edited by hand");
    return run((const char *[]){"check", NULL}, NULL, error) ||
           FAIL(error, "authselect's files were edited by hand; see `authselect check`");
}

static bool make_candidate(const char *base, struct error *error)
{
    manager_delete_tree(PARENT CANDIDATE);
    return run((const char *[]){"create-profile", CANDIDATE_NAME, "--base-on", base,
                                "--symlink-meta", "--symlink-nsswitch", "--symlink-pam",
                                "--symlink-dconf", NULL},
               NULL, error) &&
           profile_add_line(PARENT CANDIDATE, error);
}

/* `authselect test` prints a heading, and then the stack as `select` would write it. */
static bool write_stack(const struct draft *draft, const struct selection *selection,
                        const char *name, struct error *error)
{
    char *option = formatted("--%s", name);
    char *output =
        ask((const char *[]){"test", draft->on ? CANDIDATE : selection->base, option, NULL},
            selection->features, error);
    const char *stack = output ? output + strcspn(output, "\n") : NULL;
    bool written = stack && manager_save(draft->folder, name, stack + (*stack == '\n'), error);
    free(output);
    free(option);
    return written;
}

static bool prepare(const struct draft *draft, struct error *error)
{
    struct selection selection;
    bool prepared = selection_read(&selection, error) && may_change(&selection, error) &&
                    (draft->on ? make_candidate(selection.base, error)
                               : is_ours(&selection) || FAIL(error, "it is part of the profile"));
    for (const char *const *name = authselect_manager.stacks; prepared && *name; name++)
        prepared = write_stack(draft, &selection, *name, error);
    selection_release(&selection);
    return prepared;
}

/* A profile that may be selected is never absent: the old one changes places with the new. */
static bool adopt_candidate(struct error *error)
{
    unsigned flags = access(PARENT OURS, F_OK) == 0 ? RENAME_EXCHANGE : 0;
    return renameat2(-1, PARENT CANDIDATE, -1, PARENT OURS, flags) == 0 ||
           FAIL(error, "cannot write " PARENT OURS ": %m");
}

static bool install(const struct draft *draft, struct error *error)
{
    struct selection selection;
    bool installed =
        selection_read(&selection, error) && (!draft->on || adopt_candidate(error)) &&
        run((const char *[]){"select", draft->on ? OURS : selection.base, "--quiet", NULL},
            selection.features, error);
    selection_release(&selection);
    return installed;
}

static void tidy(void)
{
    struct selection selection = {0};
    manager_delete_tree(PARENT CANDIDATE);
    if (profile_is_pristine(PARENT OURS) && selection_read(&selection, &(struct error){0}) &&
        !is_ours(&selection))
        manager_delete_tree(PARENT OURS);
    selection_release(&selection);
}

static bool is_outdated(void)
{
    return profile_is_pristine(PARENT OURS) && profile_is_outdated(PARENT OURS);
}

static bool is_link(const char *path)
{
    return readlink(path, (char[1]){0}, 1) > 0;
}

const struct manager authselect_manager = {.stacks = {AUTHSELECT_STACKS},
                                           .manages = is_link,
                                           .is_outdated = is_outdated,
                                           .tidy = tidy,
                                           .prepare = prepare,
                                           .install = install};
