/* What `wmlrc doctor` has found, and the examinations that add to it. */
#pragma once

#include <jansson.h>

#include "common/devices/devices.h"
#include "common/settings/settings.h"

#define REINSTALL "sudo apt reinstall wmlrc   # or with dnf or pacman; or sudo make install"

enum grade { GRADE_OK, GRADE_SKIPPED, GRADE_WARNING, GRADE_PROBLEM, GRADE_COUNT };

struct findings {
    json_t *list; /* of {area, grade, message, fix}; NULL to print each as it is found */
    const char *area;
    size_t problems;

    /* What later examinations need from earlier ones. */
    struct settings settings;
    bool settings_valid, service_reached;
    bool cameras_known; /* false if there may be some that we cannot open */
    size_t camera_count;
    struct device cameras[DEVICES_MAX]; /* those that the settings let an attempt use */
};

__attribute__((format(printf, 3, 4))) void found(struct findings *findings, enum grade grade,
                                                 const char *format, ...);

/* Gives the last finding the command that mends it. */
__attribute__((format(printf, 2, 3))) void mend(struct findings *findings, const char *format, ...);

/* `text` as one word for a shell. Use it in place, like printable(). */
struct shell_word {
    char text[1024];
};
struct shell_word shell_word(const char *text);

const char *settings_file(void);

/* In the order in which they must run. */
void examine_settings(struct findings *findings);
void examine_service(struct findings *findings);
void examine_networks(struct findings *findings);
void examine_cameras(struct findings *findings);
void examine_stacks(struct findings *findings);
void examine_looks(struct findings *findings);
void examine_permissions(struct findings *findings);

/* Starts to look at each file of the models, which takes as long as the service does to list them.
 * examine_permissions() waits for the result. */
void permissions_begin(struct findings *findings);
