/* A face resampled to a fixed size and place, so that it can be compared between frames. */
#pragma once

#include "vision/nod/homography.h"

enum { VIEW_WIDTH = 128, VIEW_HEIGHT = 144, VIEW_EYE_DISTANCE = 48 }; /* in pixels */
enum { VIEW_AREA = VIEW_WIDTH * VIEW_HEIGHT, THUMBNAIL_STEP = 4 };

/* Each is row by row. */
struct view {
    float detail[VIEW_AREA];   /* with local brightness and contrast evened out */
    float half[VIEW_AREA / 4]; /* the same at half the size */
};

struct thumbnail {
    float values[VIEW_AREA / (THUMBNAIL_STEP * THUMBNAIL_STEP)];
    float brightness; /* the mean grey level of the face itself */
};

/* Between the grid's coordinates and the view's pixels. */
struct point view_pixel(struct point place);
struct point view_place(struct point pixel);

/* `pose` takes the grid's coordinates into the grey frame. Beyond its edge, the edge repeats. A
 * `noisy` frame is smoothed more. */
void view_take(struct view *view, const struct image *grey, struct homography pose, bool noisy);
void thumbnail_take(struct thumbnail *thumbnail, const struct image *grey, struct homography pose);

/* Where the face of `before` lies in `after`, as a shift in the grid's coordinates. */
struct point thumbnail_shift(const struct thumbnail *before, const struct thumbnail *after);
