/* wmlrc's profile for authselect: the distribution's, with the face line in two templates.
 *
 * Every other file in it is a link to the distribution's, and so follows its updates. Beside each
 * of the two lies NAME.orig, the template as it was copied, which tells an update from an edit. */
#pragma once

#include "common/base/error.h"

#define AUTHSELECT_STACKS "system-auth", "password-auth"

/* In a folder of links to a profile's files, replaces two by templates with the face line. */
bool profile_add_line(const char *folder, struct error *error);

/* Whether the folder is as profile_add_line() left it. */
bool profile_is_pristine(const char *folder);

/* The folder of the profile that it was made from, for the caller to free, or NULL. */
char *profile_base(const char *folder);

/* Whether that profile's two templates have changed since, or it has gained a file. */
bool profile_is_outdated(const char *folder);
