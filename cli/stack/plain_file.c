/* Arch, and Fedora without authselect: the shared stacks are the administrator's files, which the
 * package manager leaves alone once they differ from its own. wmlrc adds one marked line. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/stack/manager.h"
#include "cli/stack/review.h"
#include "common/base/memory.h"

static bool is_plain_file(const char *folder, const char *name)
{
    struct stat status;
    char *path = formatted("%s/%s", folder, name);
    bool plain = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
    free(path);
    return plain;
}

static bool manages(const char *path)
{
    return is_plain_file(STACK_FOLDER, basename(path));
}

static const char *start_of_line(const char *text, unsigned number)
{
    for (const char *end; number > 1 && (end = strchr(text, '\n')); number--)
        text = end + 1;
    return text;
}

static bool is_in_file(const struct line *line, const char *name)
{
    return strcmp(basename(line->file), name) == 0;
}

static char *with_line(const struct stack *stack, const char *name, const char *text,
                       struct error *error)
{
    struct place_for_line place;
    if (review_find_place(stack, &place) && is_in_file(place.before, name))
        return manager_insert(text, start_of_line(text, place.before->number), place.line);
    error_set(error, STACK_FOLDER "/%s has no safe place for the face line", name);
    return NULL;
}

static char *without_line(const struct stack *stack, const char *name, const char *text,
                          struct error *error)
{
    const struct line *line = stack_find(stack, FACE_MODULE);
    const char *start = start_of_line(text, line->number), *next = start_of_line(start, 2);
    const char mark[] = MANAGER_MARK "\n";
    if (!is_in_file(line, name) || !memmem(start, (size_t)(next - start), mark, strlen(mark)))
        error_set(error, "it was added by hand");
    else if (review_is_jumped_over(stack, line))
        error_set(error, "another line jumps over it");
    else
        return formatted("%.*s%s", (int)(start - text), text, next);
    return NULL;
}

static bool prepare_file(const struct draft *draft, const char *name, struct error *error)
{
    char *text = manager_load(STACK_FOLDER, name, error), *changed = NULL;
    struct stack *stack = text ? stack_load(name, draft->folder, error) : NULL;
    bool prepared = stack && (stack_find(stack, FACE_MODULE) != NULL) == draft->on;
    if (stack && !prepared) {
        changed = (draft->on ? with_line : without_line)(stack, name, text, error);
        prepared = changed && manager_save(draft->folder, name, changed, error);
    }
    free(changed);
    stack_free(stack);
    free(text);
    return prepared;
}

static bool prepare(const struct draft *draft, struct error *error)
{
    for (const char *const *name = plain_file_manager.stacks; *name; name++)
        if (manages(*name) && !prepare_file(draft, *name, error))
            return false;
    return true;
}

static bool install(const struct draft *draft, struct error *error)
{
    for (const char *const *name = plain_file_manager.stacks; *name; name++)
        if (is_plain_file(draft->folder, *name) &&
            !manager_copy(draft->folder, STACK_FOLDER, *name, error))
            return false;
    return true;
}

const struct manager plain_file_manager = {.stacks = {"system-auth", "password-auth"},
                                           .manages = manages,
                                           .prepare = prepare,
                                           .install = install};
