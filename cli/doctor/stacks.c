/* The PAM stacks. */
#include <string.h>

#include "cli/doctor/findings.h"
#include "cli/stack/catalogue.h"
#include "cli/stack/draft.h"
#include "cli/stack/modules.h"
#include "cli/stack/review.h"
#include "cli/stack/survey.h"
#include "pam_wmlrc/options.h"

struct inspection {
    struct findings *findings;
    json_t *reported; /* as keys: a file or module that a dozen services share is named once */
    size_t enabled;
};

static bool is_news(const struct inspection *inspection, const char *subject)
{
    if (json_object_get(inspection->reported, subject))
        return false;
    json_object_set_new_nocheck(inspection->reported, subject, json_true());
    return true;
}

static bool arguments_are_sound(const struct findings *findings, const struct surveyed *surveyed,
                                const struct line *line, const char *refusal, struct error *error)
{
    struct options options;
    const char *socket = findings->settings.socket;
    if (!options_parse(line->argument_count, (const char **)line->arguments, &options, error))
        return FAIL(error, "%s:%u: %s", line->file, line->number, error->text);
    if (refusal && !options.listed)
        return FAIL(error,
                    "%s:%u lacks `listed`, so services that were never enabled, such as "
                    "sshd, get face login",
                    line->file, line->number);
    if (surveyed->face_is_on && findings->settings_valid && strcmp(options.socket, socket) != 0)
        return FAIL(error, "%s:%u asks at %s, but the settings name %s", line->file, line->number,
                    options.socket, socket);
    return true;
}

static bool logins_are_sound(const struct surveyed *surveyed, const struct line *line,
                             struct error *error)
{
    if (surveyed->face_is_on)
        return review_face(surveyed->stack, error);
    return review_face_off(surveyed->stack, error) ||
           FAIL(error, "%s:%u: for %s, %s", line->file, line->number, surveyed->service,
                error->text);
}

static void name_unknown_modules(const struct inspection *inspection, const struct stack *stack)
{
    for (const struct line *line = stack->lines; line < stack->lines + stack->count; line++)
        if (line_module_kind(line) == MODULE_UNKNOWN && is_news(inspection, line->module))
            found(
                inspection->findings, GRADE_SKIPPED,
                "wmlrc cannot know what %s does, at %s:%u, and has judged it by its control alone",
                line->module, line->file, line->number);
}

static void examine_line(struct inspection *inspection, const struct surveyed *surveyed,
                         const struct line *line)
{
    struct findings *findings = inspection->findings;
    struct service service;
    struct error error;
    const char *refusal =
        catalogue_find(surveyed->service, &service, &error) ? service.refusal : NULL;
    review_function *review = surveyed->face_is_on ? review_face : review_face_off;
    bool arguments = arguments_are_sound(findings, surveyed, line, refusal, &error);
    bool sound = arguments && logins_are_sound(surveyed, line, &error);
    const struct line *doubt =
        arguments && !sound ? review_find_doubt(surveyed->stack, review) : NULL;
    if (!sound && !doubt) {
        if (is_news(inspection, line->file)) {
            found(findings, GRADE_PROBLEM, "%s", error.text);
            mend(findings, "sudoedit %s   # pam_wmlrc(8) shows a sound line",
                 shell_word(line->file).text);
        }
    } else if (!module_is_installed(line->module)) {
        if (is_news(inspection, line->file)) {
            found(findings, GRADE_PROBLEM, "%s:%u needs %s, which is missing", line->file,
                  line->number, line->module);
            mend(findings, REINSTALL);
        }
    } else if (surveyed->face_is_on && refusal) {
        found(findings, GRADE_PROBLEM, "%s has face login, but %s", surveyed->service, refusal);
        mend(findings, "sudo wmlrc disable %s", surveyed->service);
    } else if (surveyed->face_is_on && sound) {
        found(findings, GRADE_OK, "%s has face login, from %s:%u", surveyed->service, line->file,
              line->number);
    }
    if (doubt && (is_news(inspection, doubt->module) || surveyed->face_is_on))
        found(findings, GRADE_SKIPPED,
              "wmlrc cannot know what %s does, at %s:%u, and so whether the stack of %s is sound; "
              "try it with a wrong password and the right one",
              doubt->module, doubt->file, doubt->number, surveyed->service);
    name_unknown_modules(inspection, surveyed->stack);
}

static void examine_stack(const struct surveyed *surveyed, void *context)
{
    struct inspection *inspection = context;
    struct findings *findings = inspection->findings;
    const struct line *line = surveyed->stack ? stack_find(surveyed->stack, FACE_MODULE) : NULL;
    const struct line *howdy = line ? review_find_howdy(surveyed->stack) : NULL;
    inspection->enabled += surveyed->face_is_on || surveyed->listed;
    if (line) {
        examine_line(inspection, surveyed, line);
    } else if (surveyed->listed) {
        found(findings, GRADE_PROBLEM, "%s is listed, but %s", surveyed->service,
              surveyed->fault ? surveyed->fault : "its stack has no face line");
        mend(findings, "sudo wmlrc enable %s", shell_word(surveyed->service).text);
    }
    if (howdy && surveyed->face_is_on) {
        found(findings, GRADE_WARNING,
              "%s also runs Howdy, from %s:%u, which admits faces without "
              "wmlrc's checks",
              surveyed->service, howdy->file, howdy->number);
        mend(findings, "sudoedit %s   # delete that line; or remove Howdy's package",
             shell_word(howdy->file).text);
    }
    if (line && surveyed->listed && draft_is_due(surveyed->stack) &&
        is_news(inspection, "profile")) {
        found(findings, GRADE_WARNING,
              "the distribution has updated the PAM profile that wmlrc's was copied from");
        mend(findings, "sudo wmlrc enable --force %s", shell_word(surveyed->service).text);
    }
}

void examine_stacks(struct findings *findings)
{
    struct inspection inspection = {.findings = findings, .reported = json_object()};
    survey_stacks(examine_stack, &inspection);
    if (inspection.enabled == 0) {
        found(findings, GRADE_WARNING, "no service has face login");
        mend(findings, "sudo wmlrc enable sudo");
    }
    json_decref(inspection.reported);
}
