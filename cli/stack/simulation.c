#include "cli/stack/simulation.h"

#include <security/_pam_types.h>

#include "cli/stack/control.h"
#include "cli/stack/modules.h"

/* libpam's impression of the login so far. */
enum impression { UNDECIDED, ADMITTING, REFUSING };

struct walk {
    struct scenario scenario;
    bool face_ran, password_asked;
    struct simulation simulation;
};

static bool password_passes(struct walk *walk, const struct line *line)
{
    walk->simulation.password_tried |= walk->face_ran;
    walk->password_asked |= !line_has_argument(line, "use_first_pass");
    bool passed_over =
        walk->scenario.way_in && line < walk->scenario.way_in && line_is_other_way_in(line);
    return walk->password_asked && walk->scenario.password_right && !passed_over;
}

static int assumed_result(struct walk *walk, const struct line *line)
{
    bool passes = line == walk->scenario.way_in || !line_is_way_in(line) ||
                  (walk->scenario.password_right && !line_is_other_way_in(line));
    enum module_kind kind = line_module_kind(line);
    if (line_runs(line, FACE_MODULE)) {
        walk->face_ran = true;
        return walk->scenario.face;
    }
    if (kind == MODULE_BYSTANDER && line != walk->scenario.way_in)
        return PAM_IGNORE;
    if (kind == MODULE_PASSWORD || line->guess == GUESS_PASSWORD)
        passes = password_passes(walk, line);
    else if (line->guess != GUESS_BY_CONTROL)
        passes = line->guess == GUESS_PASSES;
    else if (line_runs(line, "pam_faillock.so"))
        passes = !walk->scenario.faillocked && !line_has_argument(line, "authfail");
    else if (line_runs(line, "pam_permit.so") || line_runs(line, "pam_deny.so"))
        passes = line_runs(line, "pam_permit.so");
    return passes ? PAM_SUCCESS : PAM_AUTH_ERR;
}

/* The last of the lines after `from` that are at least `depth` deep. */
static size_t end_of_depth(const struct stack *stack, size_t from, unsigned depth)
{
    while (from + 1 < stack->count && stack->lines[from + 1].depth >= depth)
        from++;
    return from;
}

size_t jump_end(const struct stack *stack, size_t from, int count)
{
    unsigned depth = stack->lines[from].depth;
    for (size_t last = end_of_depth(stack, from, depth); count > 0; count--) {
        if (from == last)
            return stack->count;
        from = end_of_depth(stack, from + 1, depth + 1);
    }
    return from;
}

struct simulation simulate(const struct stack *stack, struct scenario scenario)
{
    struct walk walk = {.scenario = scenario};
    struct state {
        enum impression impression;
        int status;
    } now = {UNDECIDED, PAM_PERM_DENIED}, on_entry[STACK_FILES_MAX + 1] = {now};

    for (size_t i = 0; i < stack->count; i++) {
        const struct line *line = &stack->lines[i];
        if (!*line->module) {
            on_entry[line->depth + 1] = now;
            continue;
        }
        walk.simulation.ran[i] = true;
        int result = assumed_result(&walk, line), action = control_action(line->control, result);
        bool jumps_out = action > 0 && jump_end(stack, i, action) == stack->count;
        if (action == ACTION_RESET)
            now = on_entry[line->depth];
        else if (action == ACTION_BAD || action == ACTION_DIE || jumps_out)
            now.impression = REFUSING;
        else if ((action == ACTION_OK || action == ACTION_DONE) &&
                 (now.impression == UNDECIDED ||
                  (now.impression == ADMITTING && now.status == PAM_SUCCESS)))
            now = (struct state){ADMITTING, result};

        if (action == ACTION_DIE || jumps_out ||
            (action == ACTION_DONE && now.impression == ADMITTING))
            i = end_of_depth(stack, i, line->depth);
        else if (action > 0)
            i = jump_end(stack, i, action);
    }
    walk.simulation.admitted = now.impression == ADMITTING && now.status == PAM_SUCCESS;
    return walk.simulation;
}
