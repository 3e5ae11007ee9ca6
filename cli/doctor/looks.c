/* The users and their looks, as the service tells them. */
#include <string.h>

#include "cli/call.h"
#include "cli/doctor/findings.h"
#include "cli/roster.h"

/* Past this many users, those who are well share one line. */
enum { WELL_USERS_NAMED = 100 };

struct examination {
    struct findings *findings;
    size_t well, unchecked;
};

static bool camera_is_present(const struct findings *findings, const struct look_event *look)
{
    for (size_t i = 0; i < findings->camera_count; i++)
        if (strcmp(findings->cameras[i].identity, look->camera) == 0)
            return true;
    return look->camera[0] && !findings->cameras_known;
}

static bool goes_without_nod(const struct policy *policy, const struct look_event *look)
{
    return !policy->nod && policy_uses(policy, look->matcher);
}

static void examine_strength(struct findings *findings, const char *name,
                             const struct look_event *look)
{
    const struct settings *settings = &findings->settings;
    const char *where = goes_without_nod(&settings->policy, look) ? "in the settings" : NULL;
    for (size_t i = 0; !where && i < settings->entry_count; i++)
        if (goes_without_nod(&settings->entries[i].policy, look))
            where = words_next(&settings->entries[i].names, NULL);
    if (!look->photo_check && where) {
        found(findings, GRADE_PROBLEM,
              "the look '%s' of %s has no photo check, and nod is false (%s), so any print gets in",
              look->label, name, where);
        mend(findings, "sudoedit %s   # and set nod = true", shell_word(settings_file()).text);
    }
    if (look->matcher == MATCHER_PIXELS) {
        found(findings, GRADE_WARNING, "the look '%s' of %s is of the much weaker pixel matcher",
              look->label, name);
        mend(findings, "sudo wmlrc add %s --label %s", shell_word(name).text,
             shell_word(look->label).text);
    }
}

/* Those that are not reported look by look, or as damage. */
static void examine_obstacle(struct findings *findings, const struct user_event *user)
{
    if (user->obstacle == OUTCOME_DONE || user->obstacle == OUTCOME_NO_CAMERA)
        return;
    struct shell_word name = shell_word(user->name);
    bool meant = user->obstacle == OUTCOME_ACCOUNT_LOCKED || user->obstacle == OUTCOME_NOT_ENROLLED;
    found(findings, meant ? GRADE_WARNING : GRADE_PROBLEM, "%s gets no face login: %s", user->name,
          user->cause.text);
    if (user->obstacle == OUTCOME_ACCOUNT_LOCKED)
        mend(findings, "sudo usermod --unlock --expiredate '' %s", name.text);
    else if (user->obstacle == OUTCOME_OTHER_ACCOUNT)
        mend(findings, "sudo wmlrc remove %s --yes", name.text);
    else if (user->obstacle == OUTCOME_NOT_ENROLLED)
        mend(findings, "sudoedit %s", shell_word(settings_file()).text);
    else
        mend(findings, "sudo wmlrc doctor   # after mending what is above");
}

/* Returns how many have a camera. */
static size_t examine_user_looks(struct findings *findings, const struct user_event *user)
{
    const struct look_event *end = user->looks + user->look_count, *look;
    size_t usable = 0;
    for (look = user->looks; look < end; look++)
        usable += camera_is_present(findings, look);
    for (look = user->looks; look < end; look++) {
        examine_strength(findings, user->name, look);
        if (camera_is_present(findings, look))
            continue;
        enum grade grade = usable ? GRADE_WARNING : GRADE_PROBLEM;
        if (look->camera[0])
            found(findings, grade,
                  "the look '%s' of %s needs the camera %s, which is not present or not the chosen "
                  "one",
                  look->label, user->name, look->camera);
        else
            found(findings, grade, "the look '%s' of %s has no camera yet", look->label,
                  user->name);
        mend(findings, "sudo wmlrc rebind %s%s", shell_word(user->name).text,
             look->camera[0] ? "   # or connect that camera" : "");
    }
    return usable;
}

static void examine_model(struct findings *findings, const struct user_event *user)
{
    if (!user->damaged && user->look_count > 0) {
        examine_obstacle(findings, user);
        return;
    }
    struct shell_word name = shell_word(user->name);
    if (user->damaged)
        found(findings, GRADE_PROBLEM, "%s: %s", user->name, user->cause.text);
    else
        found(findings, GRADE_PROBLEM, "%s has no looks", user->name);
    if (user->look_count > 0) /* then it is the tally */
        mend(findings, "sudo wmlrc unlock %s", name.text);
    else if (user->damaged)
        mend(findings, "sudo wmlrc remove %s --yes && sudo wmlrc add %s", name.text, name.text);
    else
        mend(findings, "sudo wmlrc add %s", name.text);
}

static void examine_user(const struct user_event *user, void *context)
{
    struct examination *examination = context;
    struct findings *findings = examination->findings;
    examine_model(findings, user);
    size_t usable = examine_user_looks(findings, user);
    examination->unchecked += user->unchecked;
    if (usable && user->obstacle == OUTCOME_DONE && !user->unchecked &&
        ++examination->well <= WELL_USERS_NAMED)
        found(findings, GRADE_OK, "%s has %zu look%s", user->name, usable, usable == 1 ? "" : "s");
    if (user->lookalike[0]) {
        found(findings, GRADE_WARNING,
              "a look of %s also matches %s; each could log in as the other", user->name,
              user->lookalike);
        mend(findings, "sudo wmlrc remove %s   # unless both accounts are one person's",
             shell_word(user->name).text);
    }
    if (user->paused) {
        found(findings, GRADE_WARNING, "face login is off for %s", user->name);
        mend(findings, "sudo wmlrc on %s", shell_word(user->name).text);
    }
    if (user->locked_seconds) {
        found(findings, GRADE_WARNING, "%s is locked out for %u s", user->name,
              user->locked_seconds);
        mend(findings, "sudo wmlrc unlock %s", shell_word(user->name).text);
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
    struct examination examination = {.findings = findings};
    struct roster roster = {.lookalikes = true, .visit = examine_user, .context = &examination};
    struct error error;
    permissions_begin(findings);
    if (!findings->service_reached) {
        found(findings, GRADE_SKIPPED, "only the service knows them");
    } else if (!roster_fetch(&roster, &error)) {
        found(findings, GRADE_PROBLEM, "%s", error.text);
        mend(findings, "sudo journalctl -t enrolld   # after mending what is above");
    } else if (roster.count == 0) {
        found(findings, GRADE_PROBLEM, "nobody is enrolled");
        mend(findings, "sudo wmlrc add");
    }
    if (examination.well > WELL_USERS_NAMED)
        found(findings, GRADE_OK, "so have %zu more users", examination.well - WELL_USERS_NAMED);
    if (examination.unchecked > 0)
        found(findings, GRADE_SKIPPED,
              "%zu accounts that the system does not list were not looked up; "
              "`wmlrc list USER` checks one",
              examination.unchecked);
    if (roster.fault.text[0]) {
        found(findings, GRADE_PROBLEM, "%s", roster.fault.text);
        mend(findings, "df %s   # free some space there, or mount it for writing",
             shell_word(findings->settings.models).text);
    }
    if (roster.paused) {
        found(findings, GRADE_WARNING, "face login is off for everyone");
        mend(findings, "sudo wmlrc on");
    }
    if (roster.count > 0)
        examine_access(findings);
}
