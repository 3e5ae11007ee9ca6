/* The words for sightings and levels, as settings, logs and tables spell them. */
#pragma once

#include "core/match.h"

extern const char *const matcher_names[MATCHER_COUNT];
extern const char *const cover_names[COVER_COUNT];
extern const char *const level_names[LEVEL_COUNT];
extern const char *const sight_names[SIGHT_COUNT];
extern const char *const flaw_names[FLAW_COUNT];
