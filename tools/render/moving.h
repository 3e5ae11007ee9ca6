/* What a webcam sees of a photo that is moved before it. */
#pragma once

#include "tools/render/recorder.h"
#include "tools/render/sheet.h"
#include "tools/render/still.h"

enum { SCENE_SIDE = 320, SCENE_SECONDS = 4 }; /* the middle of a 640x480 camera's view */

struct moving {
    enum shape shape;
    bool flexed;    /* it is bent and flattened as it moves */
    bool eye_holes; /* with eyes behind them that keep looking at the camera */
    int rate;       /* frames a second */
};

/* A head nods, in a room that stays still. Paper is swung about its middle or, like a head, about a
 * point behind it, under a light that shades it and may glare. All else is chosen at random. */
void render_moving(const struct still *still, struct moving moving, struct recorder *recorder);
