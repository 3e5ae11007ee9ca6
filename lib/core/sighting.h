/* What was seen in one frame. Plain types: all that lib/vision hands to the core. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum matcher { MATCHER_NETWORK, MATCHER_PIXELS, MATCHER_COUNT };

enum cover { COVER_BARE, COVER_MASK, COVER_SUNGLASSES, COVER_COUNT };

enum sight {
    SIGHT_NO_FACE,
    SIGHT_DARK,   /* the face, or without one the frame, has too little light */
    SIGHT_HIDDEN, /* mask and sunglasses together */
    SIGHT_USABLE,
    SIGHT_FOLLOWED, /* the face was tracked but not described, so there is nothing to score */
    SIGHT_COUNT
};

/* Why a usable face is still unfit to enrol. */
enum flaw {
    FLAW_NONE,
    FLAW_SMALL,
    FLAW_DARK,
    FLAW_BRIGHT,
    FLAW_COVERED,
    FLAW_BLURRED,
    FLAW_NOISY,
    FLAW_UNCLEAR,
    FLAW_TWO_FACES, /* a second face is nearly as large */
    FLAW_COUNT
};

enum {
    NETWORK_MODULES = 7,
    NETWORK_MODULE_SIZE = 512,
    /* The pixel matcher's modules are a grid, row by row. Each has its edges, then the histogram of
     * its grey levels. The edges of the right half are those of its mirror image. */
    PIXEL_FACE_SIDE = 64,
    PIXEL_GRID = 4,
    PIXEL_MODULES = PIXEL_GRID * PIXEL_GRID,
    PIXEL_EDGE_VALUES = 128,
    PIXEL_BINS = 64,
    PIXEL_MODULE_SIZE = PIXEL_EDGE_VALUES + PIXEL_BINS,
    SIGHTING_MODULES_MAX = 16,
    SIGHTING_VALUES = 4096,
    EXTRACTOR_SIZE = 32, /* bytes in the hash that names a feature extractor */
};

/* In pixels. */
struct box {
    float x, y, width, height;
};

/* It crosses from the worker to the service, so every member has a fixed width. */
struct sighting {
    uint32_t matcher; /* enum matcher */
    uint32_t sight;   /* enum sight */
    uint32_t cover;   /* enum cover */
    uint32_t flaw;    /* enum flaw */
    uint32_t turns;   /* the quarter turns clockwise that set the frame upright */
    struct box box;   /* the face in the upright frame; empty without one */
    float share;      /* the box's width over the frame's shorter side */
    float rival;      /* the width of the widest other face over this one's; 0 without one */
    /* Sightings with the same number show one face, followed from frame to frame without a break.
     * Numbers only rise, and each matcher has its own. 0 without a face, and for a single photo. */
    uint32_t track;
    float depth;  /* how much of the face's motion in this track no sheet of paper could make */
    float travel; /* how far the face has moved smoothly meanwhile, in eye distances */
    float photo;  /* the photo check's score: higher is more like a live face */
    /* The raw module vectors, one after another, then zeros. No learned table has touched them. */
    float values[SIGHTING_VALUES];
};

/* Whether every member is in its range. Nothing else may be believed of a worker's sighting. */
bool sighting_is_sane(const struct sighting *sighting);
