#include "cli/stack/authselect_profile.h"

#include <glob.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/stack/manager.h"
#include "cli/stack/review.h"
#include "common/base/memory.h"

static const char *const templates[] = {AUTHSELECT_STACKS};

/* The place must suit any features that are chosen later, so it is found in the template and not in
 * today's stack: below faillock and any second factor, and above the first line that checks the
 * password or picks the module that will. Each of those is `sufficient`, hence `done`. */
static char *with_line(const char *template)
{
    regex_t first;
    regmatch_t match;
    regcomp(&first, "^auth[^#]*pam_(usertype|localuser|unix)\\.so", REG_EXTENDED | REG_NEWLINE);
    bool found = regexec(&first, template, 1, &match, 0) == 0;
    regfree(&first);
    return found ? manager_insert(template, template + match.rm_so, FACE_LINE("done")) : NULL;
}

bool profile_add_line(const char *folder, struct error *error)
{
    bool added = true;
    for (size_t i = 0; added && i < COUNT_OF(templates); i++) {
        char *original = manager_load(folder, templates[i], error);
        char *changed = original ? with_line(original) : NULL;
        char *record = formatted("%s.orig", templates[i]);
        if (original && !changed)
            error_set(error, "the profile's %s has no place for the face line", templates[i]);
        added = changed && manager_save(folder, record, original, error) &&
                manager_save(folder, templates[i], changed, error);
        free(record);
        free(changed);
        free(original);
    }
    return added;
}

/* Whether the template in `other` is the one recorded in `folder`, with or without the line. */
static bool matches_record(const char *folder, const char *other, const char *name, bool has_line)
{
    struct error error;
    char *record = formatted("%s.orig", name);
    char *original = manager_load(folder, record, &error), *now = manager_load(other, name, &error);
    char *changed = original && has_line ? with_line(original) : NULL;
    const char *expected = has_line ? changed : original;
    bool same = expected && now && strcmp(expected, now) == 0;
    free(changed);
    free(now);
    free(original);
    free(record);
    return same;
}

static size_t count_files(const char *folder, bool with_links)
{
    glob_t files = {0};
    size_t count = 0;
    char *pattern = formatted("%s/*", folder);
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct stat status;
        count += with_links || lstat(files.gl_pathv[i], &status) != 0 || !S_ISLNK(status.st_mode);
    }
    globfree(&files);
    free(pattern);
    return count;
}

bool profile_is_pristine(const char *folder)
{
    bool pristine = count_files(folder, false) == 2 * COUNT_OF(templates);
    for (size_t i = 0; pristine && i < COUNT_OF(templates); i++)
        pristine = matches_record(folder, folder, templates[i], true);
    return pristine;
}

char *profile_base(const char *folder)
{
    char target[PATH_MAX] = "", *link = formatted("%s/README", folder);
    const char *slash = readlink(link, target, sizeof target - 1) > 0 ? strrchr(target, '/') : NULL;
    free(link);
    return slash ? formatted("%.*s", (int)(slash - target), target) : NULL;
}

bool profile_is_outdated(const char *folder)
{
    char *base = profile_base(folder);
    bool outdated =
        base && count_files(base, true) + COUNT_OF(templates) > count_files(folder, true);
    for (size_t i = 0; base && i < COUNT_OF(templates); i++)
        outdated |= !matches_record(folder, base, templates[i], false);
    free(base);
    return outdated;
}
