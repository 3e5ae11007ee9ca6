#include "cli/stack/stack.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/settings/services.h"

#define VENDOR_FOLDER "/usr/lib/pam.d"
#define BLANKS " \t"

/* A file that is being read. */
struct reader {
    const char *path;
    char *rest;
    unsigned lines_read, depth;
    bool ambiguous; /* a blank line follows a backslash: PAM 1.5 skips it, and 1.7 stops there */
};

static char *locate(const char *name, const char *draft)
{
    if (*name == '/')
        return formatted("%s", name);
    const char *folders[] = {draft, STACK_FOLDER, VENDOR_FOLDER};
    for (size_t i = draft ? 0 : 1; i < COUNT_OF(folders); i++) {
        char *path = formatted("%s/%s", folders[i], name);
        if (access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

bool service_has_file(const char *service)
{
    char *path = locate(service, NULL);
    bool found = path != NULL;
    free(path);
    return found;
}

static bool open_file(struct stack *stack, char *path, struct reader *reader, struct error *error)
{
    size_t size;
    char *text = file_load(path, STACK_BYTES_MAX, &size, error);
    stack->files[stack->file_count].path = path;
    stack->files[stack->file_count++].text = text;
    reader->path = path;
    reader->rest = text;
    reader->lines_read = 0;
    return text != NULL;
}

/* The next line that holds anything, without comments, joined to those that continue it. */
static char *next_line(struct reader *reader, unsigned *number)
{
    char *start = NULL;
    while (*reader->rest) {
        char *text = reader->rest;
        size_t length = strcspn(text, "\n"), used = strcspn(text, "#\n");
        bool commented = used < length;
        reader->rest += length + (text[length] == '\n');
        reader->lines_read++;
        while (used > 0 && strchr(BLANKS, text[used - 1]))
            used--;
        reader->ambiguous |= start && used == 0;
        if (used > 0 && !start) {
            start = text;
            *number = reader->lines_read;
        }
        if (used > 0 && (commented || text[used - 1] != '\\')) {
            text[used] = '\0';
            break;
        }
        used -= used > 0;
        memset(text + used, ' ', (size_t)(reader->rest - text) - used);
    }
    return start;
}

/* Brackets make one word of several. Empty at the end of the line. */
static const char *next_word(char **text)
{
    char *word = *text + strspn(*text, BLANKS);
    bool bracketed = *word == '[';
    word += bracketed;
    char *end = word + strcspn(word, bracketed ? "]" : BLANKS);
    *text = end + (*end != '\0');
    *end = '\0';
    return word;
}

/* Returns false for a line that is not about `auth`. */
static bool parse_line(char *text, struct line *line)
{
    const char *type = next_word(&text);
    bool includes_all = strcasecmp(type, "@include") == 0;
    if (!includes_all && strcasecmp(type + (*type == '-'), "auth") != 0)
        return false;
    line->control = includes_all ? "include" : next_word(&text);
    line->module = next_word(&text);
    for (const char *word; *(word = next_word(&text)) && line->argument_count < LINE_ARGUMENTS_MAX;)
        line->arguments[line->argument_count++] = word;
    return true;
}

static bool read_service(struct stack *stack, const char *service, const char *draft,
                         struct error *error)
{
    struct reader readers[STACK_FILES_MAX] = {0};
    size_t open = 0;
    char *path = locate(service, draft);
    if (path && !open_file(stack, path, &readers[open++], error))
        return false;
    while (open > 0) {
        struct reader *reader = &readers[open - 1];
        struct line line = {.file = reader->path, .depth = reader->depth};
        char *text = next_line(reader, &line.number);
        open -= !text;
        if (reader->ambiguous)
            return FAIL(error,
                        "%s:%u is continued by a blank line or a comment, which versions of PAM "
                        "read differently",
                        line.file, line.number);
        if (!text || !parse_line(text, &line))
            continue;
        /* A place is kept for the face line, and for the file "other". */
        if (stack->count == STACK_LINES_MAX - 1 || stack->file_count >= STACK_FILES_MAX - 1)
            return FAIL(error, "%s includes itself, or its stack reaches %d lines or %d files",
                        line.file, STACK_LINES_MAX, STACK_FILES_MAX - 1);
        const char *name = line.module;
        bool substack = strcasecmp(line.control, "substack") == 0;
        bool include = strcasecmp(line.control, "include") == 0;
        if (substack)
            line.module = "";
        if (!include)
            stack->lines[stack->count++] = line;
        if (!include && !substack)
            continue;
        path = locate(name, draft);
        if (!path)
            return FAIL(error, "%s:%u includes %s, which is missing", line.file, line.number, name);
        readers[open].depth = line.depth + substack;
        if (!open_file(stack, path, &readers[open++], error))
            return false;
    }
    return true;
}

static const char *file_of(const char *service)
{
    static const char *const names[] = {XSECURELOCK, XSECURELOCK_STACKS};
    for (size_t i = 0; strcmp(service, XSECURELOCK) == 0 && i < COUNT_OF(names); i++)
        if (service_has_file(names[i]))
            return names[i];
    return service;
}

struct stack *stack_load(const char *service, const char *draft, struct error *error)
{
    struct stack *stack = allocate(1, sizeof *stack);
    if (read_service(stack, file_of(service), draft, error) &&
        (stack->count > 0 || read_service(stack, "other", draft, error)))
        return stack;
    stack_free(stack);
    return NULL;
}

void stack_free(struct stack *stack)
{
    for (size_t i = 0; stack && i < stack->file_count; i++) {
        free(stack->files[i].path);
        free(stack->files[i].text);
    }
    free(stack);
}

bool line_runs(const struct line *line, const char *module)
{
    return strcmp(basename(line->module), module) == 0;
}

bool line_has_argument(const struct line *line, const char *argument)
{
    for (int i = 0; i < line->argument_count; i++)
        if (strcmp(line->arguments[i], argument) == 0)
            return true;
    return false;
}

const struct line *stack_find(const struct stack *stack, const char *module)
{
    for (size_t i = 0; i < stack->count; i++)
        if (line_runs(&stack->lines[i], module))
            return &stack->lines[i];
    return NULL;
}

/* Editors and package managers leave copies, which no program asks for. */
static bool is_backup(const char *name)
{
    return strpbrk(name, ".~") != NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(basename(*(char *const *)a), basename(*(char *const *)b));
}

bool stacks_find(bool (*visit)(const char *service, void *context), void *context)
{
    glob_t files = {0};
    if (glob("{" STACK_FOLDER "," VENDOR_FOLDER "}/*", GLOB_BRACE | GLOB_MARK, NULL, &files) == 0)
        qsort(files.gl_pathv, files.gl_pathc, sizeof *files.gl_pathv, compare_names);
    bool found = false;
    const char *last = "";
    for (size_t i = 0; !found && i < files.gl_pathc; i++) {
        const char *name = basename(files.gl_pathv[i]); /* empty for a folder */
        found = *name && strcmp(name, last) != 0 && !is_backup(name) && visit(name, context);
        last = name;
    }
    globfree(&files);
    return found;
}

bool module_is_installed(const char *module)
{
    if (*module == '/')
        return access(module, R_OK) == 0;
    char *pattern = formatted("{,/usr}/lib{,64,/*-linux-*}/security/%s", module);
    glob_t files = {0};
    bool found = glob(pattern, GLOB_BRACE, NULL, &files) == 0;
    globfree(&files);
    free(pattern);
    return found;
}
