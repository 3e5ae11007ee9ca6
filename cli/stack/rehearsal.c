#include "cli/stack/rehearsal.h"

#include <security/_pam_types.h>

#include "cli/stack/control.h"
#include "common/base/memory.h"

/* libpam's impression of the login so far. */
enum standing { UNDECIDED, ADMITTING, REFUSING };

struct walk {
    struct scene scene;
    bool face_ran, password_asked;
    struct rehearsal rehearsal;
};

bool line_checks_password(const struct line *line)
{
    static const char *const modules[] = {
        "pam_unix.so",    "pam_sss.so",          "pam_ldap.so",        "pam_krb5.so",
        "pam_winbind.so", "pam_systemd_home.so", "pam_radius_auth.so", "pam_extrausers.so",
        "pam_userdb.so",  "pam_pwdfile.so"};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (line_runs(line, modules[i]))
            return true;
    return false;
}

bool line_is_other_way_in(const struct line *line)
{
    int on_success = control_action(line->control, PAM_SUCCESS);
    return (on_success > 0 || on_success == ACTION_DONE) &&
           control_action(line->control, PAM_AUTH_ERR) == ACTION_IGNORE;
}

static bool password_passes(struct walk *walk, const struct line *line)
{
    walk->rehearsal.password_tried |= walk->face_ran;
    walk->password_asked |= !line_has_argument(line, "use_first_pass");
    bool passed_over =
        walk->scene.way_in && line < walk->scene.way_in && line_is_other_way_in(line);
    return walk->password_asked && walk->scene.password_right && !passed_over;
}

static int assumed_result(struct walk *walk, const struct line *line)
{
    bool passes = line == walk->scene.way_in || !line_is_other_way_in(line);
    if (line_runs(line, FACE_MODULE)) {
        walk->face_ran = true;
        return walk->scene.face;
    }
    if (line_checks_password(line))
        passes = password_passes(walk, line);
    else if (line_runs(line, "pam_faillock.so"))
        passes = !walk->scene.faillocked && !line_has_argument(line, "authfail");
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

struct rehearsal rehearse(const struct stack *stack, struct scene scene)
{
    struct walk walk = {.scene = scene};
    struct state {
        enum standing standing;
        int status;
    } now = {UNDECIDED, PAM_PERM_DENIED}, on_entry[STACK_FILES_MAX + 1] = {now};

    for (size_t i = 0; i < stack->count; i++) {
        const struct line *line = &stack->lines[i];
        if (!*line->module) {
            on_entry[line->depth + 1] = now;
            continue;
        }
        walk.rehearsal.ran[i] = true;
        int result = assumed_result(&walk, line), action = control_action(line->control, result);
        bool jumps_out = action > 0 && jump_end(stack, i, action) == stack->count;
        if (action == ACTION_RESET)
            now = on_entry[line->depth];
        else if (action == ACTION_BAD || action == ACTION_DIE || jumps_out)
            now.standing = REFUSING;
        else if ((action == ACTION_OK || action == ACTION_DONE) &&
                 (now.standing == UNDECIDED ||
                  (now.standing == ADMITTING && now.status == PAM_SUCCESS)))
            now = (struct state){ADMITTING, result};

        if (action == ACTION_DIE || jumps_out ||
            (action == ACTION_DONE && now.standing == ADMITTING))
            i = end_of_depth(stack, i, line->depth);
        else if (action > 0)
            i = jump_end(stack, i, action);
    }
    walk.rehearsal.admitted = now.standing == ADMITTING && now.status == PAM_SUCCESS;
    return walk.rehearsal;
}
