#include "vision/nod/grid.h"

enum { STEPS_AN_EYE_DISTANCE = 6, TOP_ROW = -4 };

static const int row_lengths[] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 7};

struct point grid_point(int index)
{
    int row = 0;
    for (; index >= row_lengths[row]; row++)
        index -= row_lengths[row];
    int column = index - row_lengths[row] / 2;
    return (struct point){(float)column / STEPS_AN_EYE_DISTANCE,
                          (float)(TOP_ROW + row) / STEPS_AN_EYE_DISTANCE};
}
