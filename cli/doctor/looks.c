/* The users and their looks, as the service tells them. */
#include <string.h>

#include "cli/call.h"
#include "cli/doctor/findings.h"
#include "cli/roster.h"

static bool camera_is_present(const struct findings *findings, const struct look_event *look)
{
    for (size_t i = 0; i < findings->camera_count; i++)
        if (strcmp(findings->cameras[i].identity, look->camera) == 0)
            return true;
    return !findings->cameras_known;
}

static void examine_strength(struct findings *findings, const char *name,
                             const struct look_event *look)
{
    const struct policy *policy = &findings->settings.policy;
    if (!look->photo_check && !policy->nod && policy_uses(policy, look->matcher)) {
        found(
            findings, GRADE_PROBLEM,
            "the look '%s' of %s has no photo check and nod is false, so any print of them gets in",
            look->label, name);
        mend(findings, "sudoedit %s   # and set nod = true", shell_word(settings_file()).text);
    }
    if (look->matcher == MATCHER_PIXELS) {
        found(findings, GRADE_WARNING, "the look '%s' of %s is of the much weaker pixel matcher%s",
              look->label, name, policy_uses(policy, MATCHER_PIXELS) ? "" : ", and is not used");
        mend(findings, "sudo wmlrc add %s --label %s", shell_word(name).text,
             shell_word(look->label).text);
    }
}

/* Those that are not reported look by look, or as damage. */
static void examine_obstacle(struct findings *findings, const struct user_event *state)
{
    struct shell_word name = shell_word(state->name);
    if (state->obstacle == OUTCOME_DONE || state->obstacle == OUTCOME_NO_CAMERA)
        return;
    found(findings, state->obstacle == OUTCOME_ACCOUNT_LOCKED ? GRADE_WARNING : GRADE_PROBLEM,
          "%s gets no face login: %s", state->name, state->cause.text);
    if (state->obstacle == OUTCOME_ACCOUNT_LOCKED)
        mend(findings, "sudo usermod --unlock --expiredate '' %s", name.text);
    else if (state->obstacle == OUTCOME_OTHER_ACCOUNT)
        mend(findings, "sudo wmlrc remove %s --yes", name.text);
    else if (state->obstacle == OUTCOME_NOT_ENROLLED)
        mend(findings, "sudo wmlrc add %s", name.text);
    else
        mend(findings, "sudo wmlrc doctor   # after mending what is above");
}

static void examine_user_looks(struct findings *findings, const struct roster_user *user)
{
    const char *name = user->state.name;
    const struct look_event *end = user->looks + user->look_count, *look;
    size_t usable = 0;
    for (look = user->looks; look < end; look++)
        usable += camera_is_present(findings, look);
    for (look = user->looks; look < end; look++) {
        examine_strength(findings, name, look);
        if (camera_is_present(findings, look))
            continue;
        found(findings, usable ? GRADE_WARNING : GRADE_PROBLEM,
              "the look '%s' of %s needs the camera %s, which is not present or not the chosen one",
              look->label, name, look->camera);
        mend(findings, "sudo wmlrc add %s   # or connect that camera", shell_word(name).text);
    }
    if (usable && user->state.obstacle == OUTCOME_DONE)
        found(findings, GRADE_OK, "%s has %zu look%s", name, usable, usable == 1 ? "" : "s");
}

static void examine_user(struct findings *findings, const struct roster_user *user)
{
    const struct user_event *state = &user->state;
    struct shell_word name = shell_word(state->name);
    if (state->fault[0]) {
        found(findings, GRADE_PROBLEM, "%s: %s", state->name, state->fault);
        if (user->look_count > 0) /* then it is the tally */
            mend(findings, "sudo wmlrc unlock %s", name.text);
        else
            mend(findings, "sudo wmlrc remove %s --yes && sudo wmlrc add %s", name.text, name.text);
    } else if (user->look_count == 0) {
        found(findings, GRADE_PROBLEM, "%s has no looks", state->name);
        mend(findings, "sudo wmlrc add %s", name.text);
    } else {
        examine_obstacle(findings, state);
    }
    examine_user_looks(findings, user);
    if (state->paused) {
        found(findings, GRADE_WARNING, "face login is off for %s", state->name);
        mend(findings, "sudo wmlrc on %s", name.text);
    }
    if (state->locked_seconds) {
        found(findings, GRADE_WARNING, "%s is locked out for %u s", state->name,
              state->locked_seconds);
        mend(findings, "sudo wmlrc unlock %s", name.text);
    }
}

/* Asks what the module asks before it prompts, since it keeps quiet about a remote caller. */
static void examine_access(struct findings *findings)
{
    const char *user = invoking_user();
    struct answer answer = call_service(&(struct call){.kind = REQUEST_CHECK, .user = user});
    if (answer.outcome != OUTCOME_REMOTE)
        return;
    found(findings, GRADE_WARNING, "%s gets no face login here: %s", user, answer.reason.text);
    mend(findings, "loginctl list-sessions   # sit at the machine, and end your remote ones");
}

void examine_looks(struct findings *findings)
{
    struct roster roster = {0};
    struct error error;
    if (!findings->service_reached) {
        found(findings, GRADE_SKIPPED, "only the service knows them");
    } else if (!roster_fetch(NULL, &roster, &error)) {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo journalctl -t enrolld   # after mending what is above");
    } else if (roster.count == 0) {
        found(findings, GRADE_PROBLEM, "nobody is enrolled");
        mend(findings, "sudo wmlrc add");
    }
    if (roster.fault.text[0]) {
        found(findings, GRADE_PROBLEM, "%s", roster.fault.text);
        mend(findings, "df %s   # free some space there, or mount it for writing",
             shell_word(findings->settings.models).text);
    }
    if (roster.paused) {
        found(findings, GRADE_WARNING, "face login is off for everyone");
        mend(findings, "sudo wmlrc on");
    }
    for (size_t i = 0; i < roster.count; i++)
        examine_user(findings, &roster.users[i]);
    if (roster.count > 0)
        examine_access(findings);
    roster_free(&roster);
}
