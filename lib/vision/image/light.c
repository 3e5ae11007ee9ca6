/* What a picture's pixels say of its light and of the camera that took it. */
#include "vision/image/light.h"

#include <math.h>
#include <stdlib.h>

enum {
    GRID = 24,       /* whole frames are sampled on a grid of this many cells a side */
    LIT_LEVEL = 32,  /* twice the black of video */
    LIT_PERCENT = 2, /* an infrared emitter lights a distant face and nothing else */
    LEVELS = UINT8_MAX + 1,
};

static const uint8_t *pixel_at(const struct image *image, int x, int y)
{
    return image->pixels + ((ptrdiff_t)y * image->width + x) * image->channels;
}

static int level_at(const struct image *image, int x, int y)
{
    const uint8_t *pixel = pixel_at(image, x, y);
    return image->channels == 3 ? image_luma(pixel) : *pixel;
}

static int cell_centre(int cell, int size)
{
    return (2 * cell + 1) * size / (2 * GRID);
}

static int level_of_cell(const struct image *image, int cell)
{
    return level_at(image, cell_centre(cell % GRID, image->width),
                    cell_centre(cell / GRID, image->height));
}

bool image_is_lit(const struct image *image)
{
    int lit = 0;
    for (int cell = 0; cell < GRID * GRID; cell++)
        lit += level_of_cell(image, cell) >= LIT_LEVEL;
    return 100 * lit >= LIT_PERCENT * GRID * GRID;
}

/* A grey sensor's frames have the same level in each channel, give or take the rounding of a
 * conversion from YUV. */
static bool is_neutral(const struct image *image)
{
    const uint8_t *end = image->pixels + image_size(image);
    for (const uint8_t *rgb = image->pixels; rgb < end; rgb += 3)
        if (abs(rgb[0] - rgb[1]) > 1 || abs(rgb[2] - rgb[1]) > 1)
            return false;
    return true;
}

/* A colour camera can balance a plain wall to neutral, but not a scene with edges in it. */
static bool has_edges(const struct image *image)
{
    enum { EDGE_LEVELS = 16, EDGES_PERCENT = 3 };
    int edges = 0;
    for (int cell = 0; cell < GRID * GRID; cell++)
        edges += cell % GRID > 0 &&
                 abs(level_of_cell(image, cell) - level_of_cell(image, cell - 1)) >= EDGE_LEVELS;
    return 100 * edges >= EDGES_PERCENT * GRID * GRID;
}

bool image_has_colour(const struct image *image)
{
    return image->channels == 3 && !(is_neutral(image) && has_edges(image));
}

enum { PATCH_SIDE = 4, CLIPPED_LEVEL = 254, FEWEST_PAIRS = GRID * GRID / 8 };

/* The least spread of hue that counts: more grey levels than rounding leaves, and a larger share of
 * the mean brightness than JPEG adds to a tint. */
static const double COLOUR_LEVELS = 0.6, COLOUR_SHARE = 0.015;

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
bool image_varies_in_hue(const struct image *image)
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

/* The value below which `share` of a histogram lies, with each bin spread over its width. */
static float quantile(const int histogram[LEVELS], int count, float share)
{
    float left = share * (float)count;
    int bin = 0;
    while (bin < LEVELS - 1 && (float)histogram[bin] <= left)
        left -= (float)histogram[bin++];
    return fmaxf(0, (float)bin - 0.5F + left / fmaxf(1, (float)histogram[bin]));
}

/* Immerkær's filter, which cancels smooth shading and straight edges. */
static int fine_detail_at(const struct image *grey, int x, int y)
{
    static const int weights[] = {1, -2, 1};
    int sum = 0;
    for (int row = 0; row < 3; row++) {
        const uint8_t *pixel = pixel_at(grey, x - 1, y - 1 + row);
        sum += weights[row] * (pixel[0] - 2 * pixel[1] + pixel[2]);
    }
    return abs(sum);
}

struct light image_light(const struct image *image, struct region region)
{
    /* The median of the filter's absolute response to noise of deviation 1. */
    const float detail_of_unit_noise = 6 * 0.6745F;
    struct image grey = image_convert(image, 1);
    int levels[LEVELS] = {0}, details[LEVELS] = {0}, count = 0;
    double sum = 0, squares = 0;
    for (int y = region.top + 1; y < region.top + region.height - 1; y++)
        for (int x = region.left + 1; x < region.left + region.width - 1; x++, count++) {
            int level = *pixel_at(&grey, x, y), detail = fine_detail_at(&grey, x, y);
            levels[level]++;
            details[detail < LEVELS ? detail : LEVELS - 1]++;
            sum += level;
            squares += level * level;
        }
    image_free(&grey);
    double mean = sum / count;
    return (struct light){
        .mean = (float)mean,
        .highlights = quantile(levels, count, 0.9F),
        .contrast = (float)sqrt(fmax(0, squares / count - mean * mean)),
        .noise = quantile(details, count, 0.5F) / detail_of_unit_noise,
    };
}
