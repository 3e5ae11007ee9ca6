#include "vision/camera/picture.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELLS = STROBE_GRID * STROBE_GRID,
    PATCH_SIDE = 6,
    BRIGHT_LEVEL = 64,
    BRIGHT_CELLS = CELLS / 50, /* an emitter lights a distant face and nothing else */
    /* The mean step between nearby pixels: some 60 in snow, and under 20 in a sensor's noise. */
    SNOW_ROUGHNESS = 32,
    SNOW_CELLS = CELLS / 4,
    UNLIT_MEAN = 40,
    CHANGE_LEVELS = 12,
    /* A slow machine takes the newest frame, which can be an unlit one several times running. */
    PASSED_OVER_MAX = 4,
};

/* A small patch in each cell of a grid. */
struct patches {
    uint8_t levels[CELLS];
    int mean, bright, rough;
    bool even;
};

static int level_at(const struct image *frame, int x, int y)
{
    x = x < frame->width ? x : frame->width - 1;
    y = y < frame->height ? y : frame->height - 1;
    const uint8_t *pixel = frame->pixels + ((ptrdiff_t)y * frame->width + x) * frame->channels;
    return frame->channels == 3 ? image_luma(pixel) : *pixel;
}

static struct patches measure(const struct image *frame)
{
    const int area = PATCH_SIDE * PATCH_SIDE, corner = level_at(frame, 0, 0);
    struct patches patches = {.even = true};
    for (int cell = 0; cell < CELLS; cell++) {
        int left = (2 * (cell % STROBE_GRID) + 1) * frame->width / (2 * STROBE_GRID);
        int top = (2 * (cell / STROBE_GRID) + 1) * frame->height / (2 * STROBE_GRID);
        int sum = 0, steps = 0;
        for (int y = top; y < top + PATCH_SIDE; y++)
            for (int x = left; x < left + PATCH_SIDE; x++) {
                int level = level_at(frame, x, y);
                sum += level;
                steps += abs(level - level_at(frame, x + 1, y + 1));
                patches.even &= level == corner;
            }
        patches.levels[cell] = (uint8_t)(sum / area);
        patches.mean += patches.levels[cell];
        patches.bright += sum >= BRIGHT_LEVEL * area;
        patches.rough += steps >= SNOW_ROUGHNESS * area;
    }
    patches.mean /= CELLS;
    return patches;
}

enum picture picture_judge(const struct image *frame)
{
    if (!image_is_lit(frame))
        return PICTURE_BLACK;
    struct patches patches = measure(frame);
    if (patches.even)
        return PICTURE_BLANK;
    if (patches.rough >= SNOW_CELLS)
        return PICTURE_SNOW;
    return patches.bright >= BRIGHT_CELLS ? PICTURE_BRIGHT : PICTURE_DIM;
}

static bool is_much_darker(int level, int than)
{
    return 3 * level < 2 * than && than - level >= CHANGE_LEVELS;
}

/* Movement darkens some cells and brightens others; an emitter going off only darkens. It may light
 * little but the face. In colour that could be a shadow, so there most of the frame must darken. */
static bool light_went_off(const uint8_t *before, const uint8_t *now, bool colour)
{
    int darker = 0, brighter = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        darker += is_much_darker(now[cell], before[cell]);
        brighter += is_much_darker(before[cell], now[cell]);
    }
    return darker >= (colour ? CELLS * 3 / 4 : CELLS / 16) && brighter <= darker / 8;
}

bool strobe_is_unlit(struct strobe *strobe, const struct image *frame)
{
    struct patches patches = measure(frame);
    bool colour = image_varies_in_hue(frame);
    /* The first frame has none to be compared with. */
    bool unlit = strobe->begun ? light_went_off(strobe->levels, patches.levels, colour)
                               : !colour && patches.mean < UNLIT_MEAN;
    strobe->begun = true;
    if (unlit && strobe->passed_over++ < PASSED_OVER_MAX)
        return true;
    strobe->passed_over = 0;
    memcpy(strobe->levels, patches.levels, sizeof strobe->levels);
    return false;
}
