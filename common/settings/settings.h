/* wmlrc.conf. wmlrc.conf(5) describes each setting. */
#pragma once

#include <limits.h>

#include "common/base/error.h"
#include "common/base/words.h"
#include "core/policy.h"

#define SETTINGS_PATH "/etc/wmlrc/wmlrc.conf"

enum { ROTATE_AUTO = -1, SETTINGS_SOCKET_SIZE = 108, SERVICE_ENTRIES_MAX = 32 };

/* Only their members get face login. */
struct groups {
    bool are_set; /* if not, everyone does */
    struct words names;
};

/* An entry of `services`, filled up with the settings that it does not override. */
struct service_entry {
    unsigned line;
    struct words names;
    struct policy policy;
    double timeout;
    struct groups groups;
};

struct settings {
    char socket[SETTINGS_SOCKET_SIZE];
    char models[PATH_MAX];
    char networks[PATH_MAX];
    struct policy policy;
    double timeout; /* seconds */
    struct groups groups;
    struct {
        char device[PATH_MAX]; /* empty for "auto" */
        int turns;             /* quarter turns clockwise, or ROTATE_AUTO */
    } camera;
    struct {
        bool remote, locked_accounts;
    } refuse;
    size_t entry_count;
    struct service_entry entries[SERVICE_ENTRIES_MAX];
};

/* Reads the file at `path`. NULL means SETTINGS_PATH, which unlike a named file may be absent.
 * Errors name the file, the line and the setting. */
bool settings_load(const char *path, struct settings *settings, struct error *error);

/* The same from text. Relative paths in it start at `folder`. */
bool settings_parse(char *text, const char *folder, struct settings *settings, struct error *error);

/* Whether an entry's name is for that PAM service: "sudo" is for sudo and for sudo-i. */
bool settings_name_covers(const char *name, const char *service);

/* The first entry with the service's own name, or else the first that covers it, or NULL. */
const struct service_entry *settings_entry_for(const struct settings *settings,
                                               const char *service);

/* Puts that entry's policy, timeout and groups in place of the general ones. */
void settings_apply_service(struct settings *settings, const char *service);
