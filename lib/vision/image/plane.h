/* One channel of a picture, as floats row by row. */
#pragma once

/* A Gaussian blur in place, with the edge repeated. A `sigma` of 0 changes nothing. */
void plane_blur(float *plane, int width, int height, float sigma);
