/* From the text of wmlrc.conf to libconfig's tree. Alone, libconfig would obey other files, and
 * would silently drop settings that the administrator can see in an editor. */
#pragma once

#include <libconfig.h>

#include "common/base/error.h"

/* Fills an initialised `config`, which the caller destroys either way. Errors name the line. */
bool syntax_read(char *text, config_t *config, struct error *error);
