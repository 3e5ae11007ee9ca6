/* Slides the cascade's window over a pyramid of the image. The sampling, the rounding and the
 * windows passed over are OpenCV's, so that its faces and the papers' are found. */
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "vision/cascade/cascade.h"
#include "vision/cascade/group.h"
#include "vision/cascade/stages.h"

static const double scale_step = 1.1;

enum { FRACTION_BITS = 8, WHOLE = 1 << FRACTION_BITS, FIRST_CAPACITY = 64 };

/* One size of the image, as an integral image with a row and a column of zeros in front. */
struct level {
    float scale;
    int width, height, stride;
    uint32_t *sums;
};

struct windows {
    struct detection *items;
    size_t count, capacity;
};

/* A bilinear sample along one axis. */
struct tap {
    int near, far;
    uint32_t share; /* of `far`, out of WHOLE */
};

static struct tap tap_at(int index, int from_size, int to_size)
{
    double place = (index + 0.5) * (1 / ((double)to_size / from_size)) - 0.5;
    int near = (int)place;
    return (struct tap){near, near + (near + 1 < from_size),
                        (uint32_t)lrint((place - near) * WHOLE)};
}

/* Bilinear even when it shrinks a lot, unlike image_resize(): the cascades were trained so. */
static void level_fill(struct level *level, const struct image *grey)
{
    struct tap *columns = allocate((size_t)level->width, sizeof *columns);
    for (int x = 0; x < level->width; x++)
        columns[x] = tap_at(x, grey->width, level->width);
    for (int y = 0; y < level->height; y++) {
        struct tap row = tap_at(y, grey->height, level->height);
        const uint8_t *upper = grey->pixels + row.near * grey->width;
        const uint8_t *lower = grey->pixels + row.far * grey->width;
        const uint32_t *above = level->sums + y * level->stride + 1;
        uint32_t *sums = level->sums + (y + 1) * level->stride + 1, run = 0;
        for (int x = 0; x < level->width; x++) {
            struct tap tap = columns[x];
            uint32_t top = upper[tap.near] * (WHOLE - tap.share) + upper[tap.far] * tap.share;
            uint32_t bottom = lower[tap.near] * (WHOLE - tap.share) + lower[tap.far] * tap.share;
            run += (top * (WHOLE - row.share) + bottom * row.share + WHOLE * WHOLE / 2) >>
                   (2 * FRACTION_BITS);
            sums[x] = above[x] + run;
        }
    }
    free(columns);
}

static inline uint32_t block_sum(const uint32_t *corner, int across, int down)
{
    return corner[0] - corner[across] - corner[down] + corner[down + across];
}

/* The bits run clockwise from the top left block, highest first. */
static inline uint32_t pattern_code(const uint32_t *top, int across, int down)
{
    const uint32_t *middle = top + down, *bottom = middle + down;
    uint32_t centre = block_sum(middle + across, across, down);
    return (uint32_t)((block_sum(top, across, down) >= centre) << 7 |
                      (block_sum(top + across, across, down) >= centre) << 6 |
                      (block_sum(top + 2 * across, across, down) >= centre) << 5 |
                      (block_sum(middle + 2 * across, across, down) >= centre) << 4 |
                      (block_sum(bottom + 2 * across, across, down) >= centre) << 3 |
                      (block_sum(bottom + across, across, down) >= centre) << 2 |
                      (block_sum(bottom, across, down) >= centre) << 1 |
                      (block_sum(middle, across, down) >= centre));
}

/* A row of windows goes through a stage together, a stump at a time, so that no branch depends on
 * the picture. Those at `places` that pass move to the front, and are counted. */
static int run_stage(const struct cascade *cascade, int index, const uint32_t *row, int stride,
                     int *places, int count, float *totals)
{
    const struct stage *stage = &cascade->stages[index];
    for (int i = 0; i < count; i++)
        totals[i] = 0;
    for (int s = index ? stage[-1].end : 0; s < stage->end; s++) {
        const struct stump *stump = &cascade->stumps[s];
        struct pattern pattern = cascade->patterns[stump->pattern];
        const uint32_t *corner = row + pattern.y * stride + pattern.x;
        for (int i = 0; i < count; i++) {
            uint32_t code =
                pattern_code(corner + places[i], pattern.width, pattern.height * stride);
            totals[i] += stump->leaves[~stump->codes[code / 32] >> code % 32 & 1];
        }
    }
    /* A window that fails the very first stage takes its right-hand neighbour with it. */
    int passed = 0;
    bool passed_over = false;
    for (int i = 0; i < count; i++) {
        bool passes = totals[i] >= stage->threshold;
        places[passed] = places[i];
        passed += passes & !passed_over;
        passed_over = (index == 0) & !passes & !passed_over;
    }
    return passed;
}

static int scaled(int length, float scale)
{
    return (int)lrintf((float)length * scale);
}

static void windows_add(struct windows *windows, struct detection window)
{
    if (windows->count == windows->capacity) {
        windows->capacity *= 2;
        windows->items = reallocate(windows->items, windows->capacity, sizeof window);
    }
    windows->items[windows->count++] = window;
}

static void level_scan(const struct level *level, const struct cascade *cascade,
                       struct windows *windows)
{
    int *places = allocate((size_t)level->width, sizeof *places);
    float *totals = allocate((size_t)level->width, sizeof *totals);
    int step = level->scale >= 2 ? 1 : 2;
    for (int y = 0; y + cascade->height <= level->height; y += step) {
        int count = 0;
        for (int x = 0; x + cascade->width <= level->width; x += step)
            places[count++] = x;
        for (int stage = 0; stage < cascade->stage_count && count > 0; stage++)
            count = run_stage(cascade, stage, level->sums + y * level->stride, level->stride,
                              places, count, totals);
        for (int i = 0; i < count; i++)
            windows_add(windows,
                        (struct detection){.x = scaled(places[i], level->scale),
                                           .y = scaled(y, level->scale),
                                           .width = scaled(cascade->width, level->scale),
                                           .height = scaled(cascade->height, level->scale)});
    }
    free(totals);
    free(places);
}

size_t cascade_detect(const struct cascade *cascade, const struct image *grey,
                      struct cascade_search search, struct detection **faces)
{
    struct windows windows = {allocate(FIRST_CAPACITY, sizeof(struct detection)), 0,
                              FIRST_CAPACITY};
    struct level level = {0};
    for (int index = 0;; index++) {
        level.scale = (float)pow(scale_step, index);
        int width = scaled(cascade->width, level.scale);
        if (width > grey->width || scaled(cascade->height, level.scale) > grey->height)
            break;
        if (width < search.least_width)
            continue;
        level.width = (int)lrintf((float)grey->width / level.scale);
        level.height = (int)lrintf((float)grey->height / level.scale);
        if (!level.sums) { /* the first level is the largest */
            level.stride = level.width + 1;
            level.sums =
                allocate((size_t)level.stride * ((size_t)level.height + 1), sizeof(uint32_t));
        }
        level_fill(&level, grey);
        level_scan(&level, cascade, &windows);
    }
    free(level.sums);
    size_t count = windows_group(windows.items, windows.count, search.least_votes);
    for (size_t i = 0; i < count; i++) { /* rounding can push a face past the edge */
        struct detection *face = &windows.items[i];
        if (face->width > grey->width - face->x)
            face->width = grey->width - face->x;
        if (face->height > grey->height - face->y)
            face->height = grey->height - face->y;
    }
    *faces = windows.items;
    return count;
}
