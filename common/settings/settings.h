/* wmlrc.conf. wmlrc.conf(5) describes each setting. */
#pragma once

#include <limits.h>

#include "common/base/error.h"
#include "core/policy.h"

#define SETTINGS_PATH "/etc/wmlrc/wmlrc.conf"

enum { ROTATE_AUTO = -1, SETTINGS_SOCKET_SIZE = 108 };

struct settings {
    char socket[SETTINGS_SOCKET_SIZE];
    char models[PATH_MAX];
    char networks[PATH_MAX];
    struct policy policy;
    double timeout; /* seconds */
    struct {
        char device[PATH_MAX]; /* empty for "auto" */
        int turns;             /* quarter turns clockwise, or ROTATE_AUTO */
    } camera;
    struct {
        bool remote, locked_accounts;
    } refuse;
};

/* Reads the file at `path`. NULL means SETTINGS_PATH, which unlike a named file may be absent.
 * Errors name the file, the line and the setting. */
bool settings_load(const char *path, struct settings *settings, struct error *error);

/* The same from text. Relative paths in it start at `folder`. */
bool settings_parse(char *text, const char *folder, struct settings *settings, struct error *error);

/* Whether a camera is named as "libcamera:ID", and not by a path. */
bool settings_names_no_file(const char *camera);
