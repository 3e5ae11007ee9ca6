#include "vision/nod/patch.h"

#include <math.h>

enum { STEPS_MAX = 8 };

static const float settled_pixels = 0.03F;
/* As mean squares of slopes: a patch that is all but blank, and one that is half precise. */
static const float blank = 4e-4F, half_precise = 0.04F;

/* Bilinear. A square that would cross the view's edge, or is at NaN, is taken from within it. */
static inline void sample(float *to, int side, const struct view *view, enum view_scale scale,
                          struct point place)
{
    const float *plane = scale == SCALE_FULL ? view->detail : view->half;
    int width = VIEW_WIDTH / (int)scale, height = VIEW_HEIGHT / (int)scale;
    struct point pixel = view_pixel(place);
    float x = (pixel.x + 0.5F) / (float)scale - (float)side / 2;
    float y = (pixel.y + 0.5F) / (float)scale - (float)side / 2;
    float right = (float)(width - side - 1), bottom = (float)(height - side - 1);
    x = x > right ? right : x > 0 ? x : 0;
    y = y > bottom ? bottom : y > 0 ? y : 0;
    const float *upper = plane + (int)y * width + (int)x;
    x -= (float)(int)x;
    y -= (float)(int)y;
    float a = (1 - x) * (1 - y), b = x * (1 - y), c = (1 - x) * y, d = x * y;
    for (int row = 0; row < side; row++, upper += width, to += side) {
        const float *lower = upper + width;
#pragma omp simd
        for (int i = 0; i < side; i++)
            to[i] = a * upper[i] + b * upper[i + 1] + c * lower[i] + d * lower[i + 1];
    }
}

static float mean_product(const float *left, const float *right)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < PATCH_AREA; i++)
        sum += left[i] * right[i];
    return sum / PATCH_AREA;
}

void patch_cut(struct patch *patch, const struct view *view, enum view_scale scale,
               struct point place)
{
    enum { MARGIN = 2, SIDE = PATCH_SIDE + 2 * MARGIN };
    float wide[SIDE * SIDE];
    sample(wide, SIDE, view, scale, place);
    for (int row = 0; row < PATCH_SIDE; row++) {
        const float *from = wide + (row + MARGIN) * SIDE + MARGIN;
#pragma omp simd
        for (int i = 0; i < PATCH_SIDE; i++) {
            patch->values[row * PATCH_SIDE + i] = from[i];
            patch->slopes_x[row * PATCH_SIDE + i] = (from[i + 1] - from[i - 1]) / 2;
            patch->slopes_y[row * PATCH_SIDE + i] = (from[i + SIDE] - from[i - SIDE]) / 2;
        }
    }
    patch->scale = scale;
    patch->xx = mean_product(patch->slopes_x, patch->slopes_x) + blank;
    patch->xy = mean_product(patch->slopes_x, patch->slopes_y);
    patch->yy = mean_product(patch->slopes_y, patch->slopes_y) + blank;
}

struct point patch_find(const struct patch *patch, const struct view *view, struct point guess)
{
    float determinant = patch->xx * patch->yy - patch->xy * patch->xy;
    float pitch = (float)patch->scale / VIEW_EYE_DISTANCE;
    for (int step = 0; step < STEPS_MAX; step++) {
        float difference[PATCH_AREA];
        sample(difference, PATCH_SIDE, view, patch->scale, guess);
#pragma omp simd
        for (int i = 0; i < PATCH_AREA; i++)
            difference[i] -= patch->values[i];
        float along_x = mean_product(difference, patch->slopes_x);
        float along_y = mean_product(difference, patch->slopes_y);
        float dx = (patch->yy * along_x - patch->xy * along_y) / determinant;
        float dy = (patch->xx * along_y - patch->xy * along_x) / determinant;
        guess = (struct point){guess.x - dx * pitch, guess.y - dy * pitch};
        if (dx * dx + dy * dy < settled_pixels * settled_pixels)
            break;
    }
    return guess;
}

float patch_correlation(const struct patch *patch, const struct view *view, struct point place)
{
    const float *old = patch->values;
    float new[PATCH_AREA], old_mean = 0, new_mean = 0;
    sample(new, PATCH_SIDE, view, patch->scale, place);
#pragma omp simd reduction(+ : old_mean, new_mean)
    for (int i = 0; i < PATCH_AREA; i++) {
        old_mean += old[i] / PATCH_AREA;
        new_mean += new[i] / PATCH_AREA;
    }
    float variances = (mean_product(old, old) - old_mean * old_mean + blank) *
                      (mean_product(new, new) - new_mean * new_mean + blank);
    return (mean_product(old, new) - old_mean * new_mean) / sqrtf(variances);
}

struct point patch_precision(const struct patch *patch)
{
    float x = patch->xx - patch->xy * patch->xy / patch->yy;
    float y = patch->yy - patch->xy * patch->xy / patch->xx;
    return (struct point){x / (x + half_precise), y / (y + half_precise)};
}
