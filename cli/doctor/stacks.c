/* The PAM stacks. */
#include <security/_pam_types.h>
#include <string.h>

#include "cli/doctor/findings.h"
#include "cli/stack/catalogue.h"
#include "cli/stack/review.h"
#include "cli/stack/survey.h"
#include "pam_wmlrc/options.h"

struct tour {
    struct findings *findings;
    json_t *faulty_files; /* as keys: a file that a dozen services include is reported once */
    size_t enabled;
};

static bool is_news(const struct tour *tour, const struct line *line)
{
    if (json_object_get(tour->faulty_files, line->file))
        return false;
    json_object_set_new_nocheck(tour->faulty_files, line->file, json_true());
    return true;
}

static bool is_sound(const struct tour *tour, const struct surveyed *surveyed,
                     const struct line *line, const char *refusal, struct error *error)
{
    struct options options;
    const char *socket = tour->findings->settings.socket;
    if (!options_parse(line->argument_count, (const char **)line->arguments, &options, error))
        return FAIL(error, "%s:%u: %s", line->file, line->number, error->text);
    if (refusal && !options.listed)
        return FAIL(error,
                    "%s:%u lacks `listed`, so services that were never enabled, such as "
                    "sshd, get face login",
                    line->file, line->number);
    if (!surveyed->face_is_on)
        return review_password(surveyed->stack, PAM_AUTHINFO_UNAVAIL, error) ||
               FAIL(error, "%s:%u: for %s, %s", line->file, line->number, surveyed->service,
                    error->text);
    if (tour->findings->settings_valid && strcmp(options.socket, socket) != 0)
        return FAIL(error, "%s:%u asks at %s, but the settings name %s", line->file, line->number,
                    options.socket, socket);
    return review_face(surveyed->stack, error);
}

static void examine_line(struct tour *tour, const struct surveyed *surveyed,
                         const struct line *line)
{
    struct findings *findings = tour->findings;
    struct service service;
    struct error error;
    const char *refusal =
        catalogue_find(surveyed->service, &service, &error) ? service.refusal : NULL;
    if (!is_sound(tour, surveyed, line, refusal, &error)) {
        if (is_news(tour, line)) {
            found(findings, GRADE_PROBLEM, "%s", error.text);
            mend(findings, "sudoedit %s   # pam_wmlrc(8) shows a sound line",
                 shell_word(line->file).text);
        }
    } else if (!module_is_installed(line->module)) {
        if (is_news(tour, line)) {
            found(findings, GRADE_PROBLEM, "%s:%u needs %s, which is missing", line->file,
                  line->number, line->module);
            mend(findings, REINSTALL);
        }
    } else if (surveyed->face_is_on && refusal) {
        found(findings, GRADE_PROBLEM, "%s has face login, but %s", surveyed->service, refusal);
        mend(findings, "sudo wmlrc disable %s", surveyed->service);
    } else if (surveyed->face_is_on) {
        found(findings, GRADE_OK, "%s has face login, from %s:%u", surveyed->service, line->file,
              line->number);
    }
}

static void examine_stack(const struct surveyed *surveyed, void *context)
{
    struct tour *tour = context;
    struct findings *findings = tour->findings;
    const struct line *line = surveyed->stack ? stack_find(surveyed->stack, FACE_MODULE) : NULL;
    const struct line *howdy = line ? review_find_howdy(surveyed->stack) : NULL;
    tour->enabled += surveyed->face_is_on || surveyed->listed;
    if (line) {
        examine_line(tour, surveyed, line);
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
        mend(findings, "sudo apt remove howdy   # or delete that line");
    }
}

void examine_stacks(struct findings *findings)
{
    struct tour tour = {.findings = findings, .faulty_files = json_object()};
    survey_stacks(examine_stack, &tour);
    if (tour.enabled == 0) {
        found(findings, GRADE_WARNING, "no service has face login");
        mend(findings, "sudo wmlrc enable sudo");
    }
    json_decref(tour.faulty_files);
}
