/* What a line's control field tells libpam to do with its module's result. */
#pragma once

/* A positive number is a jump over that many lines. */
enum {
    ACTION_IGNORE = 0,
    ACTION_OK = -1,
    ACTION_DONE = -2,
    ACTION_BAD = -3,
    ACTION_DIE = -4,
    ACTION_RESET = -5,
};

/* `result` is PAM_SUCCESS or another of PAM's. A control that libpam cannot parse is always bad. */
int control_action(const char *control, int result);
