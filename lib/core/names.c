#include "core/names.h"

const char *const matcher_names[] = {[MATCHER_NETWORK] = "network", [MATCHER_PIXELS] = "pixels"};

const char *const cover_names[] = {
    [COVER_BARE] = "bare", [COVER_MASK] = "mask", [COVER_SUNGLASSES] = "sunglasses"};

const char *const level_names[] = {[LEVEL_STANDARD] = "standard", [LEVEL_STRICT] = "strict"};

const char *const sight_names[] = {
    [SIGHT_NO_FACE] = "no face",
    [SIGHT_DARK] = "too dark",
    [SIGHT_HIDDEN] = "mask and sunglasses together",
    [SIGHT_USABLE] = "usable",
    [SIGHT_FOLLOWED] = "followed",
};

const char *const flaw_names[] = {
    [FLAW_NONE] = "fit to enrol",
    [FLAW_SMALL] = "the face is too small",
    [FLAW_DARK] = "too dark",
    [FLAW_BRIGHT] = "too bright",
    [FLAW_COVERED] = "the face is covered",
    [FLAW_BLURRED] = "blurred",
    [FLAW_NOISY] = "too noisy",
    [FLAW_UNCLEAR] = "the face is not clear",
    [FLAW_TWO_FACES] = "there are two faces",
};
