#include "cli/stack/review.h"

#include <security/_pam_types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/stack/control.h"
#include "cli/stack/modules.h"
#include "cli/stack/simulation.h"
#include "common/base/memory.h"
#include "common/settings/services.h"
#include "pam_wmlrc/options.h"

static bool read_options(const struct line *line, struct options *options, struct error *error)
{
    return options_parse(line->argument_count, (const char **)line->arguments, options, error);
}

bool review_face_is_on(const struct stack *stack, const char *service)
{
    for (const struct line *line = stack->lines; line < stack->lines + stack->count; line++) {
        struct options options;
        if (line_runs(line, FACE_MODULE) && read_options(line, &options, &(struct error){0}) &&
            (!options.listed || services_include(options.listed, service)))
            return true;
    }
    return false;
}

const struct line *review_find_howdy(const struct stack *stack)
{
    const struct line *python = stack_find(stack, "pam_python.so");
    return python && python->argument_count > 0 && strstr(python->arguments[0], "howdy")
               ? python
               : stack_find(stack, "pam_howdy.so");
}

static bool line_checks_password(const struct line *line)
{
    return line_module_kind(line) == MODULE_PASSWORD;
}

/* pam_unix if it is there, since the others may know no user. */
static const struct line *password_line(const struct stack *stack)
{
    const struct line *found = stack_find(stack, "pam_unix.so");
    for (size_t i = 0; !found && i < stack->count; i++)
        if (line_checks_password(&stack->lines[i]))
            found = &stack->lines[i];
    return found;
}

/* With `face` as the result of pam_wmlrc. */
static bool review_password(const struct stack *stack, int face, struct error *error)
{
    if (simulate(stack, (struct scenario){.face = face}).admitted)
        return FAIL(error, "anyone gets in, with neither face nor password");
    if (!password_line(stack))
        return true;
    struct scenario scenario = {.face = face, .password_right = true};
    if (!simulate(stack, scenario).admitted)
        return FAIL(error, "the right password is refused");
    for (size_t i = 0; i < stack->count; i++) {
        const struct line *line = scenario.way_in = &stack->lines[i];
        struct simulation simulation = simulate(stack, scenario);
        if (control_action(line->control, PAM_SUCCESS) > 0 && simulation.ran[i] &&
            !simulation.admitted)
            return FAIL(error, "the jump of %s lands on a refusal", line->module);
    }
    return true;
}

static bool review_failures(const struct stack *stack, bool prompt, struct error *error)
{
    static const struct {
        int result;
        const char *when;
    } cases[] = {
        {PAM_AUTHINFO_UNAVAIL, "when face login is unavailable"},
        {PAM_MAXTRIES, "when face login is locked out"},
        {PAM_MODULE_UNKNOWN, "once " FACE_MODULE " is removed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!review_password(stack, cases[i].result, error))
            return FAIL(error, "%s, %s", cases[i].when, error->text);
    if (!prompt)
        return review_password(stack, PAM_AUTH_ERR, error) ||
               FAIL(error, "with prompt=never, after a failed face %s", error->text);
    if (simulate(stack, (struct scenario){.face = PAM_AUTH_ERR}).admitted ||
        simulate(stack, (struct scenario){.face = PAM_CONV_ERR}).admitted)
        return FAIL(error, "a failed face gets in");
    return true;
}

static bool review_success(const struct stack *stack, struct error *error)
{
    if (stack_find(stack, "pam_faillock.so") &&
        simulate(stack, (struct scenario){.face = PAM_SUCCESS, .faillocked = true}).admitted)
        return FAIL(error, "a face gets into an account that faillock has locked");
    struct simulation by_face = simulate(stack, (struct scenario){.face = PAM_SUCCESS});
    if (!by_face.admitted)
        return FAIL(error, "a recognised face does not get in");

    struct simulation by_password =
        simulate(stack, (struct scenario){.face = PAM_AUTHINFO_UNAVAIL, .password_right = true});
    for (size_t i = 0; i < stack->count; i++) {
        const struct line *line = &stack->lines[i];
        bool only_steers = control_action(line->control, PAM_AUTH_ERR) > 0 ||
                           line_is_other_way_in(line) || line_runs(line, "pam_permit.so");
        bool is_password =
            password_line(stack) ? line_checks_password(line) : line->guess == GUESS_PASSWORD;
        if (by_password.ran[i] && !by_face.ran[i] && !only_steers && !is_password &&
            !line_runs(line, FACE_MODULE))
            return FAIL(error, "a face skips %s, which a password does not", line->module);
    }
    return true;
}

static bool review_line(const struct stack *stack, const struct line *line, struct error *error)
{
    struct options options;
    if (!read_options(line, &options, error) || !review_failures(stack, options.prompt, error) ||
        !review_success(stack, error))
        return false;
    return !options.prompt ||
           !simulate(stack, (struct scenario){.face = PAM_AUTH_ERR}).password_tried ||
           FAIL(error, "without auth_err=die, a failed face can count as a wrong password");
}

bool review_face(const struct stack *stack, struct error *error)
{
    const struct line *line = stack_find(stack, FACE_MODULE);
    return review_line(stack, line, error) ||
           FAIL(error, "%s:%u (%s): %s", line->file, line->number, line->control, error->text);
}

bool review_face_off(const struct stack *stack, struct error *error)
{
    return review_password(stack, PAM_AUTHINFO_UNAVAIL, error);
}

bool review_face_removed(const struct stack *stack, struct error *error)
{
    return review_password(stack, PAM_MODULE_UNKNOWN, error);
}

/* Makes the same guess for one unknown module after another, from line `first` on. */
static bool passes_by_guess(const struct stack *stack, review_function *review, size_t first,
                            enum guess guess)
{
    struct stack *guessed = allocate(1, sizeof *guessed);
    *guessed = *stack;
    bool passes = false;
    for (size_t i = first; !passes && i < stack->count; i++)
        if (line_module_kind(&stack->lines[i]) == MODULE_UNKNOWN) {
            guessed->lines[i].guess = guess;
            passes = review(guessed, &(struct error){0});
        }
    free(guessed);
    return passes;
}

const struct line *review_find_doubt(const struct stack *stack, review_function *review)
{
    for (size_t i = stack->count; i-- > 0;)
        for (enum guess guess = GUESS_PASSWORD; guess < GUESS_COUNT; guess++)
            if (line_module_kind(&stack->lines[i]) == MODULE_UNKNOWN &&
                passes_by_guess(stack, review, i, guess))
                return &stack->lines[i];
    return NULL;
}

/* A new line would throw out any jump that passes over it, so it goes before them all. */
static size_t before_jumps(const struct stack *stack, size_t at)
{
    static const int results[] = {PAM_SUCCESS, PAM_AUTH_ERR};
    for (size_t i = at; i-- > 0;)
        for (size_t r = 0; r < COUNT_OF(results); r++) {
            int action = control_action(stack->lines[i].control, results[r]);
            if (action > 0 && stack->lines[i].depth == stack->lines[at].depth &&
                jump_end(stack, i, action) >= at)
                at = i;
        }
    return at;
}

bool review_is_jumped_over(const struct stack *stack, const struct line *line)
{
    size_t at = (size_t)(line - stack->lines);
    return before_jumps(stack, at) != at;
}

static bool try_place(const struct stack *stack, size_t at, const char *on_success,
                      struct place_for_line *place)
{
    char *control = formatted(FACE_CONTROL("%s"), on_success);
    snprintf(place->line, sizeof place->line, FACE_LINE("%s"), on_success);
    place->before = &stack->lines[at];

    struct stack *with_line = allocate(1, sizeof *with_line);
    with_line->count = stack->count + 1;
    for (size_t i = 0; i < stack->count; i++)
        with_line->lines[i + (i >= at)] = stack->lines[i];
    with_line->lines[at] =
        (struct line){.depth = place->before->depth, .control = control, .module = FACE_MODULE};
    bool sound = review_line(with_line, &with_line->lines[at], &(struct error){0});
    free(with_line);
    free(control);
    return sound;
}

bool review_find_place(const struct stack *stack, struct place_for_line *place)
{
    const struct line *password = password_line(stack);
    if (!password)
        return false;
    size_t index = (size_t)(password - stack->lines), at = before_jumps(stack, index);
    int action = control_action(password->control, PAM_SUCCESS);
    char jump[32];
    snprintf(jump, sizeof jump, "%zu", index - at + 1 + (size_t)(action > 0 ? action : 0));
    return try_place(stack, at, jump, place) || try_place(stack, at, "done", place);
}
