/* wmlrc.conf. wmlrc.conf(5) describes each setting. */
#pragma once

#include <limits.h>

#include "common/base/error.h"
#include "core/match.h"

#define SETTINGS_PATH "/etc/wmlrc/wmlrc.conf"

enum { ROTATE_AUTO = -1, SETTINGS_SOCKET_SIZE = 108 };

struct settings {
    char socket[SETTINGS_SOCKET_SIZE];
    char models[PATH_MAX];
    char networks[PATH_MAX];
    enum level level;
    double timeout; /* seconds */
    struct {
        char device[PATH_MAX]; /* empty for "auto" */
        int turns;             /* quarter turns clockwise, or ROTATE_AUTO */
    } camera;
    struct {
        bool allow;
        float threshold; /* for the network matcher; 0 leaves it to the level */
    } covers[COVER_COUNT];
    struct {
        bool photos, remote, locked_accounts;
    } refuse;
};

/* Reads the file at `path`. NULL means SETTINGS_PATH, which unlike a named file may be absent.
 * Errors name the file, the line and the setting. */
bool settings_load(const char *path, struct settings *settings, struct error *error);

/* The same from text. Relative paths in it start at `folder`. */
bool settings_parse(char *text, const char *folder, struct settings *settings, struct error *error);

/* The score that a face must exceed. */
float settings_threshold(const struct settings *settings, enum matcher matcher, enum cover cover);
