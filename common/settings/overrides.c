/* Which entry of `services` applies to a PAM service. */
#include <string.h>

#include "common/settings/settings.h"

bool settings_name_covers(const char *name, const char *service)
{
    size_t length = strlen(name);
    return strncasecmp(name, service, length) == 0 && (!service[length] || service[length] == '-');
}

const struct service_entry *settings_entry_for(const struct settings *settings, const char *service)
{
    const struct service_entry *related = NULL;
    for (size_t i = 0; i < settings->entry_count; i++) {
        const struct service_entry *entry = &settings->entries[i];
        for (const char *name = NULL; (name = words_next(&entry->names, name));) {
            if (strcasecmp(name, service) == 0) /* libpam ignores case too */
                return entry;
            if (!related && settings_name_covers(name, service))
                related = entry;
        }
    }
    return related;
}

void settings_apply_service(struct settings *settings, const char *service)
{
    const struct service_entry *entry = settings_entry_for(settings, service);
    if (!entry)
        return;
    settings->policy = entry->policy;
    settings->timeout = entry->timeout;
    settings->groups = entry->groups;
}
