/* What a camera's frames show, judged without looking for a face. */
#pragma once

#include "vision/image/image.h"

/* From worst to best. The last two are real pictures. */
enum picture {
    PICTURE_BLACK,
    PICTURE_BLANK, /* one even colour, which no lens and sensor give */
    PICTURE_SNOW,  /* noise, as when a camera sends other bytes than its format says */
    PICTURE_DIM,   /* no brighter than daylight alone leaves an infrared camera */
    PICTURE_BRIGHT,
    PICTURE_COUNT
};

enum picture picture_judge(const struct image *frame);

enum { STROBE_GRID = 16 };

/* An infrared emitter lights every other frame. By day the frames between still show a face, but
 * dim, noisy and lit from one side. Zero this before the first frame. */
struct strobe {
    bool begun;
    int passed_over;                           /* since the last frame that was used */
    uint8_t levels[STROBE_GRID * STROBE_GRID]; /* of that frame */
};

/* Whether to pass this frame over. That is so for a few in a row at most, so the light may fall. */
bool strobe_is_unlit(struct strobe *strobe, const struct image *frame);
