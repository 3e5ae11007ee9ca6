/* What wmlrc knows of other PAM modules, none of which it ever runs. */
#pragma once

#include "cli/stack/stack.h"

enum module_kind {
    MODULE_UNKNOWN,
    MODULE_PASSWORD,  /* checks the password */
    MODULE_BYSTANDER, /* returns PAM_IGNORE for an ordinary user */
    MODULE_OTHER,     /* known; the control of its line shows what it is there for */
};

enum module_kind line_module_kind(const struct line *line);

/* Whether the line's success cuts the stack short. */
bool line_is_way_in(const struct line *line);

/* Whether it is a way in whose failure is ignored, as a fingerprint's is. */
bool line_is_other_way_in(const struct line *line);
