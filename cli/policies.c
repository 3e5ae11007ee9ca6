#include "cli/policies.h"

#include <grp.h>
#include <stdlib.h>

#include "cli/json.h"
#include "cli/stack/survey.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"

static json_t *groups_json(const struct groups *groups)
{
    json_t *names = groups->are_set ? json_array() : json_null();
    for (const char *name = NULL; (name = words_next(&groups->names, name));)
        json_array_append_new(names, json_text(name));
    return names;
}

json_t *policies_describe(const struct settings *settings, const char *service)
{
    struct settings *own = allocate(1, sizeof *own);
    *own = *settings;
    settings_apply_service(own, service);
    const struct service_entry *entry = settings_entry_for(settings, service);
    json_t *covers = json_array();
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        if (own->policy.covers[cover].allow)
            json_array_append_new(covers, json_string(cover_names[cover]));
    json_t *described = json_pack("{ss sb sf so so so}", "security", level_names[own->policy.level],
                                  "nod", own->policy.nod, "timeout", own->timeout, "covers", covers,
                                  "groups", groups_json(&own->groups), "line",
                                  entry ? json_integer(entry->line) : json_null());
    free(own);
    return described;
}

__attribute__((format(printf, 2, 3))) static void add_mistake(json_t *mistakes, const char *format,
                                                              ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_string(printable_list(format, arguments).text);
    va_end(arguments);
    bool is_new = true;
    for (size_t i = 0; i < json_array_size(mistakes); i++)
        is_new &= !json_equal(json_array_get(mistakes, i), text);
    if (is_new)
        json_array_append(mistakes, text);
    json_decref(text);
}

static void check_groups(const struct groups *groups, json_t *mistakes)
{
    if (groups->are_set && !words_next(&groups->names, NULL))
        add_mistake(mistakes, "an empty list of groups gives nobody face login");
    for (const char *name = NULL; (name = words_next(&groups->names, name));)
        if (!getgrnam(name))
            add_mistake(mistakes, "there is no group '%s', so it gives nobody face login", name);
}

static void collect_service(const struct surveyed *surveyed, void *services)
{
    json_array_append_new(services, json_text(surveyed->service));
}

static bool covers_any(const char *name, const json_t *services)
{
    for (size_t i = 0; i < json_array_size(services); i++)
        if (settings_name_covers(name, json_string_value(json_array_get(services, i))))
            return true;
    return false;
}

json_t *policies_find_mistakes(const struct settings *settings)
{
    json_t *mistakes = json_array(), *services = json_array();
    check_groups(&settings->groups, mistakes);
    if (settings->entry_count > 0)
        survey_stacks(collect_service, services);
    for (size_t i = 0; i < settings->entry_count; i++) {
        const struct service_entry *entry = &settings->entries[i];
        check_groups(&entry->groups, mistakes);
        for (const char *name = NULL; (name = words_next(&entry->names, name));) {
            const struct service_entry *first = settings_entry_for(settings, name);
            if (first != entry)
                add_mistake(mistakes, "line %u can never apply to '%s', which line %u names first",
                            entry->line, name, first->line);
            else if (!covers_any(name, services))
                add_mistake(mistakes,
                            "line %u can never apply to '%s': there is no such PAM service here",
                            entry->line, name);
        }
    }
    json_decref(services);
    return mistakes;
}
