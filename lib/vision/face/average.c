#include "vision/face/average.h"

#include <string.h>

#include "vision/image/plane.h"

enum {
    AREA = AVERAGE_SIDE * AVERAGE_SIDE,
    HALF_SIDE = AVERAGE_SIDE / 2,
    HALF_AREA = HALF_SIDE * HALF_SIDE,
    REACH = 20, /* of the part that is matched, from the middle of the half-size picture */
    MATCHING_STEPS = 8,
};

enum { ACROSS, DOWN, GROWTH, ROLL, MOTIONS };

static const float smoothing = 1; /* pixels of the half-size picture */

/* A pixel counts half where the smooth pictures differ by this many times the noise. */
static const float difference_halving = 0.8F;

static struct image wide_crop(const struct image *frame, struct affine pose)
{
    return crop_square(frame, AVERAGE_SIDE, pose_widen(pose, AVERAGE_MARGIN), 0);
}

static void smooth_half(const struct image *crop, float half[HALF_AREA])
{
    memset(half, 0, HALF_AREA * sizeof *half);
    const uint8_t *rgb = crop->pixels;
    for (int y = 0; y < AVERAGE_SIDE; y++)
        for (int x = 0; x < AVERAGE_SIDE; x++, rgb += 3)
            half[y / 2 * HALF_SIDE + x / 2] += (float)(rgb[0] + 2 * rgb[1] + rgb[2]) / 16;
    plane_blur(half, HALF_SIDE, HALF_SIDE, smoothing);
}

/* One Gauss-Newton step towards the first frame, and how far from it the face was. The motions are
 * nearly independent about the face's middle, so each is solved for apart. */
static float measure_motion(const float *first, const float *half, float motion[MOTIONS])
{
    float slopes[MOTIONS] = {0}, curvatures[MOTIONS] = {0}, sum = 0, squares = 0;
    for (int y = -REACH; y < REACH; y++)
        for (int x = -REACH; x < REACH; x++) {
            int i = (HALF_SIDE / 2 + y) * HALF_SIDE + HALF_SIDE / 2 + x;
            float dx = (first[i + 1] - first[i - 1]) / 2;
            float dy = (first[i + HALF_SIDE] - first[i - HALF_SIDE]) / 2;
            float effects[MOTIONS] = {dx, dy, dx * (float)x + dy * (float)y,
                                      dy * (float)x - dx * (float)y};
            float difference = first[i] - half[i];
            for (int m = 0; m < MOTIONS; m++) {
                slopes[m] += effects[m] * difference;
                curvatures[m] += effects[m] * effects[m];
            }
            sum += difference;
            squares += difference * difference;
        }
    for (int m = 0; m < MOTIONS; m++)
        motion[m] = slopes[m] / (curvatures[m] + 1);
    return squares - sum * sum / (4 * REACH * REACH);
}

static struct affine moved(struct affine pose, const float motion[MOTIONS])
{
    const float middle = ALIGNED_SIDE / 2.0F;
    float scale = 1 + motion[GROWTH], roll = motion[ROLL];
    struct point origin =
        pose_apply(pose, (struct point){2 * motion[ACROSS] + middle * (1 - scale + roll),
                                        2 * motion[DOWN] + middle * (1 - scale - roll)});
    return (struct affine){
        scale * pose.xx + roll * pose.xy, scale * pose.xy - roll * pose.xx, origin.x,
        scale * pose.yx + roll * pose.yy, scale * pose.yy - roll * pose.yx, origin.y};
}

static float mismatch(const struct average *average, const struct image *frame, struct affine pose,
                      float motion[MOTIONS])
{
    float half[HALF_AREA];
    struct image crop = wide_crop(frame, pose);
    smooth_half(&crop, half);
    image_free(&crop);
    return measure_motion(average->first, half, motion);
}

/* Noise makes the detector's landmarks jitter by more than an average can bear, so its pose is only
 * a start, and is passed over if the face is better found where it last was. */
static struct affine matched(const struct average *average, const struct image *frame,
                             struct affine detected)
{
    float motion[MOTIONS], from_last[MOTIONS];
    struct affine pose = detected;
    float least = mismatch(average, frame, detected, motion);
    float unmoved = mismatch(average, frame, average->pose, from_last);
    if (unmoved < least) {
        least = unmoved;
        pose = average->pose;
        memcpy(motion, from_last, sizeof motion);
    }
    const float worthwhile = 0.97F;
    for (int step = 0; step < MATCHING_STEPS; step++) {
        struct affine next = moved(pose, motion);
        float before = least;
        least = mismatch(average, frame, next, motion);
        if (least < before)
            pose = next;
        if (!(least < worthwhile * before))
            break;
    }
    return pose;
}

bool average_add(struct average *average, const struct image *frame, struct affine pose,
                 uint32_t track, float noise)
{
    if (average->count == 0 || average->track != track)
        memset(average, 0, sizeof *average);
    average->track = track;
    average->pose = average->count > 0 ? matched(average, frame, pose) : pose;

    struct image crop = wide_crop(frame, average->pose);
    float trust[HALF_AREA];
    smooth_half(&crop, trust);
    if (average->count == 0)
        memcpy(average->first, trust, sizeof trust);
    for (int i = 0; i < HALF_AREA; i++) {
        float excess = (trust[i] - average->first[i]) / (difference_halving * (noise + 0.1F));
        trust[i] = excess * excess;
    }
    plane_blur(trust, HALF_SIDE, HALF_SIDE, smoothing);
    for (int i = 0; i < AREA; i++) {
        float excess = trust[i / AVERAGE_SIDE / 2 * HALF_SIDE + i % AVERAGE_SIDE / 2];
        float weight = 1 / (1 + excess * excess);
        average->weights[i] += weight;
        for (int c = 0; c < 3; c++)
            average->sums[i][c] += weight * (float)crop.pixels[3 * i + c];
    }
    image_free(&crop);
    return ++average->count == AVERAGE_FRAMES;
}

struct image average_take(struct average *average, float gain)
{
    struct image mean = image_new(AVERAGE_SIDE, AVERAGE_SIDE, 3);
    for (int i = 0; i < AREA; i++)
        for (int c = 0; c < 3; c++)
            mean.pixels[3 * i + c] = image_level(gain * average->sums[i][c] / average->weights[i]);
    average->count = 0;
    return mean;
}
