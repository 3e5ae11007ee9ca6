#include "vision/nod/view.h"

#include <math.h>

enum { ORIGIN_X = 64, ORIGIN_Y = 52, LOCAL_REACH = 5, LOCAL_SIDE = 2 * LOCAL_REACH + 1 };
enum {
    THUMBNAIL_WIDTH = VIEW_WIDTH / THUMBNAIL_STEP,
    THUMBNAIL_HEIGHT = VIEW_HEIGHT / THUMBNAIL_STEP,
    SHIFT_MAX = 8, /* in a thumbnail's pixels; what lies within this margin is the face */
    FACE_WIDTH = THUMBNAIL_WIDTH - 2 * SHIFT_MAX,
    FACE_HEIGHT = THUMBNAIL_HEIGHT - 2 * SHIFT_MAX,
    FACE_AREA = FACE_WIDTH * FACE_HEIGHT,
};

/* Evening out must not make much of the noise in dark or blank parts. */
static const float dark_level = 20, blank_contrast = 0.03F;

struct point view_pixel(struct point place)
{
    return (struct point){place.x * VIEW_EYE_DISTANCE + ORIGIN_X,
                          place.y * VIEW_EYE_DISTANCE + ORIGIN_Y};
}

struct point view_place(struct point pixel)
{
    return (struct point){(pixel.x - ORIGIN_X) / VIEW_EYE_DISTANCE,
                          (pixel.y - ORIGIN_Y) / VIEW_EYE_DISTANCE};
}

/* NaN, which a degenerate pose gives, becomes 0. */
static inline float within(float value, float limit)
{
    value = value > 0 ? value : 0;
    return value < limit ? value : limit;
}

/* Samples the view at the middle of each square of `step` pixels. */
static void resample(float *to, const struct image *grey, struct homography pose, int step)
{
    float pitch = (float)step / VIEW_EYE_DISTANCE, middle = (float)(step - 1) / 2;
    struct point corner = view_place((struct point){middle, middle});
    const struct homography h = homography_compose(
        pose, homography_from_affine((struct affine){pitch, 0, corner.x, 0, pitch, corner.y}));
    float right = (float)grey->width - 1.01F, bottom = (float)grey->height - 1.01F;
    int width = VIEW_WIDTH / step, stride = grey->width;
    for (int row = 0; row < VIEW_HEIGHT / step; row++, to += width) {
        float xs[VIEW_WIDTH], ys[VIEW_WIDTH], v = (float)row;
#pragma omp simd
        for (int i = 0; i < width; i++) {
            float u = (float)i, scale = 1 / (h.m[2][0] * u + h.m[2][1] * v + h.m[2][2]);
            xs[i] = (h.m[0][0] * u + h.m[0][1] * v + h.m[0][2]) * scale;
            ys[i] = (h.m[1][0] * u + h.m[1][1] * v + h.m[1][2]) * scale;
        }
        for (int i = 0; i < width; i++) {
            float x = within(xs[i], right), y = within(ys[i], bottom);
            int column = (int)x, line = (int)y, across = (int)(256 * (x - (float)column));
            const uint8_t *pixel = grey->pixels + line * stride + column;
            int upper = 256 * pixel[0] + across * (pixel[1] - pixel[0]);
            int lower = 256 * pixel[stride] + across * (pixel[stride + 1] - pixel[stride]);
            to[i] = ((float)upper + (y - (float)line) * (float)(lower - upper)) / 256;
        }
    }
}

/* The mean of each 2 by 2 square. `width` and `height` are the result's. */
static void halve(float *to, const float *from, int width, int height)
{
    for (int y = 0; y < height; y++) {
        const float *upper = from + 4 * y * width, *lower = upper + 2 * width;
#pragma omp simd
        for (int x = 0; x < width; x++)
            to[y * width + x] =
                (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
}

static const float *row_of(const float *plane, int y)
{
    return plane + VIEW_WIDTH * (y < 0 ? 0 : y < VIEW_HEIGHT ? y : VIEW_HEIGHT - 1);
}

/* Repeats the ends of a row that has LOCAL_REACH spare values on each side. */
static void pad(float *row)
{
    for (int i = 1; i <= LOCAL_REACH; i++) {
        row[-i] = row[0];
        row[VIEW_WIDTH - 1 + i] = row[VIEW_WIDTH - 1];
    }
}

/* By 1, 2, 1 in both directions. */
static void smooth(float *to, const float *from)
{
    float padded[VIEW_WIDTH + 2 * LOCAL_REACH], *sums = padded + LOCAL_REACH;
    for (int y = 0; y < VIEW_HEIGHT; y++, to += VIEW_WIDTH) {
        const float *above = row_of(from, y - 1), *row = row_of(from, y);
        const float *below = row_of(from, y + 1);
#pragma omp simd
        for (int x = 0; x < VIEW_WIDTH; x++)
            sums[x] = above[x] + 2 * row[x] + below[x];
        pad(sums);
#pragma omp simd
        for (int x = 0; x < VIEW_WIDTH; x++)
            to[x] = (sums[x - 1] + 2 * sums[x] + sums[x + 1]) / 16;
    }
}

/* The mean of the square around each pixel. */
static void local_mean(float *to, const float *from)
{
    float padded[VIEW_WIDTH + 2 * LOCAL_REACH] = {0}, *sums = padded + LOCAL_REACH;
    for (int y = -LOCAL_REACH - 1; y < LOCAL_REACH; y++)
        for (int x = 0; x < VIEW_WIDTH; x++)
            sums[x] += row_of(from, y)[x];
    for (int y = 0; y < VIEW_HEIGHT; y++, to += VIEW_WIDTH) {
        const float *entering = row_of(from, y + LOCAL_REACH);
        const float *leaving = row_of(from, y - LOCAL_REACH - 1);
#pragma omp simd
        for (int x = 0; x < VIEW_WIDTH; x++)
            sums[x] += entering[x] - leaving[x];
        pad(sums);
#pragma omp simd
        for (int x = 0; x < VIEW_WIDTH; x++) {
            float sum = 0;
#pragma GCC unroll 11
            for (int i = -LOCAL_REACH; i <= LOCAL_REACH; i++)
                sum += sums[x + i];
            to[x] = sum / (LOCAL_SIDE * LOCAL_SIDE);
        }
    }
}

void view_take(struct view *view, const struct image *grey, struct homography pose, bool noisy)
{
    float *detail = view->detail, local[VIEW_AREA], squares[VIEW_AREA];
    resample(detail, grey, pose, 1);
    for (int rounds = noisy ? 2 : 1; rounds > 0; rounds--) {
        smooth(local, detail);
        smooth(detail, local);
    }
    local_mean(local, detail);
#pragma omp simd
    for (int i = 0; i < VIEW_AREA; i++) {
        detail[i] = (detail[i] - local[i]) / (local[i] + dark_level);
        squares[i] = detail[i] * detail[i];
    }
    local_mean(local, squares);
#pragma omp simd
    for (int i = 0; i < VIEW_AREA; i++)
        detail[i] /= sqrtf(local[i] + blank_contrast * blank_contrast);
    smooth(local, detail);
    halve(view->half, local, VIEW_WIDTH / 2, VIEW_HEIGHT / 2);
}

static const float *face_row(const struct thumbnail *thumbnail, int row)
{
    return thumbnail->values + (SHIFT_MAX + row) * THUMBNAIL_WIDTH + SHIFT_MAX;
}

void thumbnail_take(struct thumbnail *thumbnail, const struct image *grey, struct homography pose)
{
    float half[VIEW_AREA / 4], sum = 0;
    resample(half, grey, pose, 2);
    halve(thumbnail->values, half, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
    for (int i = 0; i < FACE_AREA; i++)
        sum += face_row(thumbnail, i / FACE_WIDTH)[i % FACE_WIDTH];
    thumbnail->brightness = sum / FACE_AREA;
}

/* A multiple of the correlation between the face of `before` and a shifted part of `after`. */
static float likeness(const struct thumbnail *before, const struct thumbnail *after, int dx, int dy)
{
    float products = 0, sum = 0, squares = 0;
    for (int row = 0; row < FACE_HEIGHT; row++) {
        const float *old = face_row(before, row), *new = face_row(after, row + dy) + dx;
#pragma omp simd reduction(+ : products, sum, squares)
        for (int x = 0; x < FACE_WIDTH; x++) {
            float value = new[x] - after->brightness;
            products += (old[x] - before->brightness) * value;
            sum += value;
            squares += value * value;
        }
    }
    return products / sqrtf(fmaxf(1, squares - sum * sum / FACE_AREA));
}

struct point thumbnail_shift(const struct thumbnail *before, const struct thumbnail *after)
{
    const float pitch = (float)THUMBNAIL_STEP / VIEW_EYE_DISTANCE;
    struct point shift = {0, 0};
    float best = likeness(before, after, 0, 0);
    for (int dy = -SHIFT_MAX; dy <= SHIFT_MAX; dy++)
        for (int dx = -SHIFT_MAX; dx <= SHIFT_MAX; dx++) {
            float here = likeness(before, after, dx, dy);
            if (here > best) {
                best = here;
                shift = (struct point){(float)dx * pitch, (float)dy * pitch};
            }
        }
    return shift;
}
