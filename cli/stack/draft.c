#include "cli/stack/draft.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/stack/manager.h"
#include "cli/stack/review.h"
#include "common/base/complain.h"

static const struct manager *const managers[MANAGER_COUNT] = {
    &pam_auth_update_manager, &authselect_manager, &plain_file_manager};

/* The index of the file's manager, or -1. */
static int manager_of_file(const char *path)
{
    for (int i = 0; i < MANAGER_COUNT; i++)
        for (const char *const *name = managers[i]->stacks; *name; name++)
            if (strcmp(basename(path), *name) == 0 &&
                (!managers[i]->manages || managers[i]->manages(path)))
                return i;
    return -1;
}

static int manager_of(const struct stack *stack)
{
    int index = -1;
    for (size_t i = 0; index < 0 && i < stack->count; i++)
        index = manager_of_file(stack->lines[i].file);
    return index;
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
    bool suffers =
        before && review_face_off(before, &cause) && !(after && review_face_off(after, &cause));
    if (suffers)
        error_set(comparison->error, "the change would break %s: %s", service, cause.text);
    stack_free(before);
    stack_free(after);
    return suffers;
}

static bool make_folder(struct draft *draft, struct error *error)
{
    if (draft->folder[0])
        return true;
    snprintf(draft->root, sizeof draft->root, "/run/wmlrc-draft-XXXXXX");
    if (!mkdtemp(draft->root))
        return FAIL(error, "cannot make a folder in /run: %m");
    snprintf(draft->folder, sizeof draft->folder, "%s/etc", draft->root);
    mkdir(draft->folder, 0700);
    snprintf(draft->folder, sizeof draft->folder, "%s" STACK_FOLDER, draft->root);
    return mkdir(draft->folder, 0700) == 0 || FAIL(error, "cannot make %s: %m", draft->folder);
}

bool draft_prepare(struct draft *draft, const struct stack *stack, struct error *error)
{
    int index = manager_of(stack);
    if (index < 0)
        return FAIL(error, "its stack includes none of common-auth, system-auth and password-auth");
    if (!draft->prepared[index])
        draft->prepared[index] = make_folder(draft, error) &&
                                 managers[index]->prepare(draft, error) &&
                                 !stacks_find(would_suffer, &(struct comparison){draft, error});
    return draft->prepared[index];
}

bool draft_install(const struct draft *draft, struct error *error)
{
    for (int i = 0; i < MANAGER_COUNT; i++)
        if (draft->prepared[i] && !managers[i]->install(draft, error))
            return false;
    return true;
}

void draft_discard(struct draft *draft)
{
    for (int i = 0; draft->folder[0] && i < MANAGER_COUNT; i++)
        if (managers[i]->tidy)
            managers[i]->tidy();
    if (draft->folder[0])
        manager_delete_tree(draft->root);
    *draft = (struct draft){0};
}

bool draft_is_due(const struct stack *stack)
{
    int index = manager_of(stack);
    return index >= 0 && managers[index]->is_outdated && managers[index]->is_outdated();
}

static void withdraw(const char *name)
{
    struct error error;
    struct draft draft = {.on = false};
    struct stack *stack = service_has_file(name) ? stack_load(name, NULL, &error) : NULL;
    const struct line *line = stack ? stack_find(stack, FACE_MODULE) : NULL;
    if (line && !(draft_prepare(&draft, stack, &error) && draft_install(&draft, &error)))
        complain("the face line stays at %s:%u, since %s. If you delete it, shorten any jump that "
                 "passes over it.",
                 line->file, line->number, error.text);
    draft_discard(&draft);
    stack_free(stack);
}

void draft_withdraw_all(void)
{
    withdraw("common-auth");
    withdraw("system-auth");
    withdraw("password-auth");
    authselect_manager.tidy();
}
