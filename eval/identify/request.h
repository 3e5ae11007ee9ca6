/* The command line of `wmlrc eval identify`. */
#pragma once

#include "eval/identify/identifier.h"

enum { PROBE_LISTS_MAX = 16, PERCENTS_MAX = 16 };

struct identify_request {
    bool methods[IDENTIFIER_COUNT];
    struct classic_options options;
    const char *enrol, *probes[PROBE_LISTS_MAX];
    size_t probe_count;
    bool cropped, occluded, json;
    enum occlusion occlusion;
    int percents[PERCENTS_MAX]; /* just 0 without an occlusion */
    size_t percent_count;
    int seed;
    const char *scores, *picture;
    int picture_probe; /* from 1, in the first probe list */
};

/* Ends the program if the arguments are wrong. */
struct identify_request identify_request_parse(int argc, char **argv);
