#include "common/settings/settings.h"

#include <errno.h>
#include <libconfig.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/devices/libcamera.h"
#include "common/settings/syntax.h"
#include "common/settings/trust.h"
#include "common/wire/wire.h"
#include "core/names.h"

enum { FILE_BYTES_MAX = 64 * 1024 };
static const double timeout_min = 0.5;

/* One setting being read. */
struct entry {
    const config_setting_t *value;
    const char *name; /* "camera.device" */
    const char *folder;
    struct error *error;
};

static bool must_be(const struct entry *entry, const char *what)
{
    return FAIL(entry->error, "line %u: %s must be %s", config_setting_source_line(entry->value),
                entry->name, what);
}

static bool is_unknown(const struct entry *entry)
{
    return FAIL(entry->error, "line %u: there is no setting %s; see wmlrc.conf(5)",
                config_setting_source_line(entry->value), entry->name);
}

static const char *text_of(const struct entry *entry)
{
    const char *text = config_setting_get_string(entry->value);
    return text ? text : "";
}

static bool read_flag(const struct entry *entry, bool *flag)
{
    if (config_setting_type(entry->value) != CONFIG_TYPE_BOOL)
        return must_be(entry, "true or false");
    *flag = config_setting_get_bool(entry->value);
    return true;
}

static bool read_number(const struct entry *entry, double low, double high, double *number)
{
    *number = config_setting_get_float(entry->value);
    if (config_setting_is_number(entry->value) && (float)*number >= (float)low && *number <= high)
        return true;
    char range[64];
    snprintf(range, sizeof range, "a number from %g to %g", low, high);
    return must_be(entry, range);
}

static bool read_path(const struct entry *entry, char *path, size_t size)
{
    const char *text = text_of(entry);
    int length = *text == '/' ? snprintf(path, size, "%s", text)
                              : snprintf(path, size, "%s/%s", entry->folder, text);
    if (*text && (size_t)length < size)
        return true;
    char what[64];
    snprintf(what, sizeof what, "a path in quotes, of under %zu bytes", size);
    return must_be(entry, what);
}

static bool read_camera(const struct entry *entry, char *camera, size_t size)
{
    const char *text = text_of(entry);
    return strcmp(text, "auto") == 0 ||
           (libcamera_is_named(text) && text_copy(camera, size, text)) ||
           read_path(entry, camera, size);
}

static bool read_level(const struct entry *entry, enum level *level)
{
    int index = text_index(text_of(entry), level_names, LEVEL_COUNT);
    if (index < 0)
        return must_be(entry, "\"standard\" or \"strict\"");
    *level = (enum level)index;
    return true;
}

static bool read_turns(const struct entry *entry, int *turns)
{
    static const char *const spellings[] = {"0", "90", "180", "270"};
    char number[32];
    snprintf(number, sizeof number, "%g", config_setting_get_float(entry->value));
    const char *text = config_setting_is_number(entry->value) ? number : text_of(entry);
    if (strcmp(text, "auto") == 0) {
        *turns = ROTATE_AUTO;
        return true;
    }
    *turns = text_index(text, spellings, COUNT_OF(spellings));
    return *turns >= 0 || must_be(entry, "\"auto\", 0, 90, 180 or 270");
}

static bool read_words(const struct entry *entry, struct words *words)
{
    const config_setting_t *list = entry->value;
    *words = (struct words){0};
    bool valid = config_setting_is_array(list) || config_setting_is_list(list);
    for (int i = 0; valid && i < config_setting_length(list); i++) {
        const char *word = config_setting_get_string_elem(list, i);
        valid = word && words_add(words, word);
    }
    return valid || must_be(entry, "names in quotes between [ and ], of about 1000 bytes at most");
}

static bool read_groups(const struct entry *entry, struct groups *groups)
{
    groups->are_set = true;
    return read_words(entry, &groups->names);
}

static bool read_cover(const struct entry *entry, enum cover cover, struct settings *settings)
{
    const char *key = config_setting_name(entry->value);
    if (strcmp(key, "allow") == 0)
        return read_flag(entry, &settings->policy.covers[cover].allow);
    if (strcmp(key, "threshold") != 0)
        return is_unknown(entry);
    double threshold;
    if (!read_number(entry, match_floor(cover), 1, &threshold))
        return false;
    settings->policy.covers[cover].threshold = (float)threshold;
    return true;
}

static bool read_entry(const struct entry *entry, struct settings *settings)
{
    const char *name = entry->name;
    if (strcmp(name, "socket") == 0)
        return read_path(entry, settings->socket, sizeof settings->socket);
    if (strcmp(name, "models") == 0)
        return read_path(entry, settings->models, sizeof settings->models);
    if (strcmp(name, "networks") == 0)
        return read_path(entry, settings->networks, sizeof settings->networks);
    if (strcmp(name, "security") == 0)
        return read_level(entry, &settings->policy.level);
    if (strcmp(name, "nod") == 0)
        return read_flag(entry, &settings->policy.nod);
    if (strcmp(name, "groups") == 0)
        return read_groups(entry, &settings->groups);
    if (strcmp(name, "services") == 0) /* read last, since its entries build on the rest */
        return config_setting_is_list(entry->value) || must_be(entry, "a list between ( and )");
    if (strcmp(name, "timeout") == 0)
        return read_number(entry, timeout_min, WIRE_TIMEOUT_MAX, &settings->timeout);
    if (strcmp(name, "camera.device") == 0)
        return read_camera(entry, settings->camera.device, sizeof settings->camera.device);
    if (strcmp(name, "camera.rotate") == 0)
        return read_turns(entry, &settings->camera.turns);
    if (strcmp(name, "refuse.photos") == 0)
        return read_flag(entry, &settings->policy.refuse_photos);
    if (strcmp(name, "refuse.remote") == 0)
        return read_flag(entry, &settings->refuse.remote);
    if (strcmp(name, "refuse.locked_accounts") == 0)
        return read_flag(entry, &settings->refuse.locked_accounts);
    return is_unknown(entry);
}

static bool read_entry_or_group(const struct entry *entry, struct settings *settings)
{
    int cover = text_index(entry->name, cover_names, COVER_COUNT);
    if (cover < 0 && strcmp(entry->name, "camera") != 0 && strcmp(entry->name, "refuse") != 0)
        return read_entry(entry, settings);
    if (!config_setting_is_group(entry->value))
        return must_be(entry, "a group in braces");

    char name[128];
    struct entry member = {.name = name, .folder = entry->folder, .error = entry->error};
    for (unsigned i = 0; (member.value = config_setting_get_elem(entry->value, i)); i++) {
        snprintf(name, sizeof name, "%s.%s", entry->name, config_setting_name(member.value));
        if (!(cover < 0 ? read_entry(&member, settings)
                        : read_cover(&member, (enum cover)cover, settings)))
            return false;
    }
    return true;
}

/* A general threshold below the strict one would make an entry's "strict" mean nothing. */
static void drop_lax_thresholds(struct policy *policy)
{
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        if (policy->covers[cover].threshold < match_threshold(MATCHER_NETWORK, LEVEL_STRICT, cover))
            policy->covers[cover].threshold = 0;
}

/* `scratch` starts as the general settings. */
static bool read_service(const struct entry *group, struct settings *scratch,
                         struct service_entry *service)
{
    static const char *const allowed[] = {"nod",  "groups", "security",  "timeout",
                                          "bare", "mask",   "sunglasses"};
    const char *level = "";
    config_setting_lookup_string(group->value, "security", &level);
    if (strcmp(level, level_names[LEVEL_STRICT]) == 0)
        drop_lax_thresholds(&scratch->policy);

    struct entry member = *group;
    for (unsigned i = 0; (member.value = config_setting_get_elem(group->value, i)); i++) {
        member.name = config_setting_name(member.value);
        bool is_names = strcmp(member.name, "names") == 0;
        if (!is_names && text_index(member.name, allowed, COUNT_OF(allowed)) < 0)
            return FAIL(member.error, "line %u: a service cannot set %s; see wmlrc.conf(5)",
                        config_setting_source_line(member.value), member.name);
        if (!(is_names ? read_words(&member, &service->names)
                       : read_entry_or_group(&member, scratch)))
            return false;
    }
    service->line = config_setting_source_line(group->value);
    service->policy = scratch->policy;
    service->timeout = scratch->timeout;
    service->groups = scratch->groups;
    return words_next(&service->names, NULL) ||
           must_be(group, "given names, or it can never apply");
}

static bool read_services(const config_setting_t *list, struct settings *settings,
                          struct error *error)
{
    struct settings *scratch = allocate(1, sizeof *scratch);
    struct entry entry = {.name = "an entry of services", .error = error};
    bool valid = true;
    for (unsigned i = 0; valid && (entry.value = config_setting_get_elem(list, i)); i++) {
        *scratch = *settings;
        if (i == SERVICE_ENTRIES_MAX)
            valid = FAIL(error, "services has more than %d entries", SERVICE_ENTRIES_MAX);
        else if (!config_setting_is_group(entry.value))
            valid = must_be(&entry, "a group in braces");
        else
            valid = read_service(&entry, scratch, &settings->entries[settings->entry_count++]);
    }
    free(scratch);
    return valid;
}

static void set_defaults(struct settings *settings)
{
    *settings = (struct settings){
        .socket = WIRE_SOCKET,
        .models = "/var/lib/wmlrc",
        .policy = policy_default(LEVEL_STANDARD),
        .timeout = 4,
        .camera.turns = ROTATE_AUTO,
        .refuse = {.remote = true, .locked_accounts = true},
    };
    text_copy(settings->networks, sizeof settings->networks, file_program_folder());
}

bool settings_parse(char *text, const char *folder, struct settings *settings, struct error *error)
{
    set_defaults(settings);
    config_t config;
    config_init(&config);
    bool valid = syntax_read(text, &config, error);
    struct entry entry = {.folder = folder, .error = error};
    for (unsigned i = 0; valid && (entry.value = config_setting_get_elem(config.root, i)); i++) {
        entry.name = config_setting_name(entry.value);
        valid = read_entry_or_group(&entry, settings);
    }
    const config_setting_t *services = config_lookup(&config, "services");
    if (valid && services)
        valid = read_services(services, settings, error);
    config_destroy(&config);
    return valid;
}

static bool read_file(int fd, const char *path, struct settings *settings, struct error *error)
{
    char folder[PATH_MAX];
    struct stat status;
    if (fstat(fd, &status) != 0 || !realpath(path, folder))
        return FAIL(error, "%m");
    /* Whoever can write the settings can name the camera and the models. */
    if (S_ISREG(status.st_mode) && !is_trustworthy(&status))
        return FAIL(error, "another user could change it; give it to root, with mode 644");

    size_t size;
    char *text = file_read(fd, FILE_BYTES_MAX, &size, error);
    if (!text)
        return false;
    bool valid = strlen(text) == size ? settings_parse(text, dirname(folder), settings, error)
                                      : FAIL(error, "not UTF-8 text; save it as UTF-8");
    free(text);
    return valid;
}

bool settings_load(const char *path, struct settings *settings, struct error *error)
{
    set_defaults(settings);
    const char *name = path ? path : SETTINGS_PATH;
    int fd = file_open(name);
    if (fd < 0)
        return (!path && errno == ENOENT) || FAIL(error, "%s: %m", name);
    bool valid = read_file(fd, name, settings, error);
    close(fd);
    return valid || FAIL(error, "%s: %s", name, error->text);
}
