/* A cascade in memory: what load.c hands to scan.c. */
#pragma once

#include <stdint.h>

/* Debian's largest face cascade has 20 stages and 139 stumps. */
enum { CASCADE_STAGES_MAX = 64, CASCADE_STUMPS_MAX = 1024, CASCADE_WINDOW_MAX = 256 };

/* The top left block of a 3x3 grid. Each outer block gives a bit: is it as bright as the middle? */
struct pattern {
    int x, y, width, height;
};

struct stump {
    int pattern;
    uint32_t codes[8]; /* a set of the pattern's 256 codes */
    float leaves[2];   /* for a code in the set, and for any other */
};

struct stage {
    int end; /* one past its last stump */
    float threshold;
};

struct cascade {
    int width, height; /* of the window */
    int stage_count, stump_count, pattern_count;
    struct stage stages[CASCADE_STAGES_MAX];
    struct stump stumps[CASCADE_STUMPS_MAX];
    struct pattern patterns[CASCADE_STUMPS_MAX];
};
