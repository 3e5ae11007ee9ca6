/* image_is_lit() and image_has_colour(). They run on every frame, so both sample a grid. */
#include <math.h>

#include "vision/image/image.h"

enum {
    GRID = 24,
    LIT_LEVEL = 32,  /* twice the black of video */
    LIT_PERCENT = 2, /* an infrared emitter lights a distant face and nothing else */
    PATCH_SIDE = 4,
    CLIPPED_LEVEL = 254,
    FEWEST_PAIRS = GRID * GRID / 8,
};

/* The least spread of hue that counts as colour: more grey levels than rounding leaves, and a
 * larger share of the mean brightness than JPEG adds to a tint. */
static const double COLOUR_LEVELS = 0.6, COLOUR_SHARE = 0.015;

static int cell_centre(int cell, int size)
{
    return (2 * cell + 1) * size / (2 * GRID);
}

static const uint8_t *pixel_at(const struct image *image, int x, int y)
{
    return image->pixels + ((ptrdiff_t)y * image->width + x) * image->channels;
}

bool image_is_lit(const struct image *image)
{
    int lit = 0;
    for (int cell = 0; cell < GRID * GRID; cell++) {
        const uint8_t *pixel = pixel_at(image, cell_centre(cell % GRID, image->width),
                                        cell_centre(cell / GRID, image->height));
        lit += (image->channels == 3 ? image_luma(pixel) : *pixel) >= LIT_LEVEL;
    }
    return 100 * lit >= LIT_PERCENT * GRID * GRID;
}

enum { BRIGHTNESS, REDNESS, BLUENESS, AXES };

/* The mean of a patch. False if it is clipped, which bends an even tint. */
static bool measure_patch(const struct image *image, int left, int top, double patch[AXES])
{
    int red = 0, green = 0, blue = 0;
    bool clipped = false;
    for (int y = top; y < top + PATCH_SIDE; y++) {
        const uint8_t *pixel = pixel_at(image, left, y);
        for (int x = 0; x < PATCH_SIDE; x++, pixel += 3) {
            red += pixel[0], green += pixel[1], blue += pixel[2];
            for (int c = 0; c < 3; c++)
                clipped |= pixel[c] >= CLIPPED_LEVEL;
        }
    }
    const int area = PATCH_SIDE * PATCH_SIDE;
    patch[BRIGHTNESS] = (red + green + blue) / (3.0 * area);
    patch[REDNESS] = (double)(red - green) / area;
    patch[BLUENESS] = (double)(blue - green) / area;
    return !clipped;
}

/* In a tinted grey picture hue is a straight function of brightness, and noise is not shared by
 * neighbouring patches. So colour is the covariance of hue between such neighbours that brightness
 * does not explain. */
bool image_has_colour(const struct image *image)
{
    const int pair_side = 2 * PATCH_SIDE;
    if (image->channels != 3 || image->width < pair_side || image->height < pair_side)
        return false;
    double count = 0, sums[AXES] = {0}, shared[AXES] = {0}, with_brightness[AXES] = {0};
    for (int cell = 0; cell < GRID * GRID; cell++) {
        int x = cell_centre(cell % GRID, image->width - pair_side);
        int y = cell_centre(cell / GRID, image->height - pair_side);
        double one[AXES], other[AXES];
        if (!measure_patch(image, x, y, one) ||
            !measure_patch(image, x + PATCH_SIDE, y + PATCH_SIDE, other))
            continue;
        count++;
        for (int axis = 0; axis < AXES; axis++) {
            sums[axis] += (one[axis] + other[axis]) / 2;
            shared[axis] += one[axis] * other[axis];
            with_brightness[axis] +=
                (one[axis] * other[BRIGHTNESS] + other[axis] * one[BRIGHTNESS]) / 2;
        }
    }
    if (count < FEWEST_PAIRS) /* in doubt, the answer that keeps the photo check on */
        return true;
    double contrast = fmax(shared[BRIGHTNESS] - pow(sums[BRIGHTNESS], 2) / count, count);
    double spread = 0;
    for (int axis = REDNESS; axis < AXES; axis++) {
        double tint = with_brightness[axis] - sums[axis] * sums[BRIGHTNESS] / count;
        spread += shared[axis] - pow(sums[axis], 2) / count - tint * tint / contrast;
    }
    return spread / count > pow(fmax(COLOUR_LEVELS, COLOUR_SHARE * sums[BRIGHTNESS] / count), 2);
}
