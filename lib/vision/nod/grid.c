#include "vision/nod/grid.h"

#include <math.h>

/* Full rows from the top, and a last one without its corners. */
enum { STEPS_AN_EYE_DISTANCE = 6, TOP_ROW = -4, COLUMNS = 9, FULL_ROWS = 11 };

struct point grid_point(int index)
{
    index += index >= FULL_ROWS * COLUMNS;
    int row = TOP_ROW + index / COLUMNS, column = index % COLUMNS - COLUMNS / 2;
    return (struct point){(float)column / STEPS_AN_EYE_DISTANCE,
                          (float)row / STEPS_AN_EYE_DISTANCE};
}

struct affine grid_to_aligned(void)
{
    struct point left = aligned_landmarks[0], right = aligned_landmarks[1];
    float eyes = right.x - left.x;
    return (struct affine){eyes, 0, (left.x + right.x) / 2, 0, eyes, (left.y + right.y) / 2};
}

bool grid_is_on_eye(struct point place)
{
    return fabsf(place.y) < 0.2F && fabsf(place.x) > 0.2F;
}
