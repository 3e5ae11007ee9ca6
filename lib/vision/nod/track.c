#include "vision/nod/track.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "core/nod.h"
#include "vision/face/quality.h"
#include "vision/nod/continuity.h"
#include "vision/nod/depth.h"

/* The first key frame sees all of the motion. The second is renewed while the head moves away from
 * the first, so that it sees the whole way back, and stands in when the first is poor or lost. */
enum { OLD, YOUNG, KEYS };

enum { YOUNG_AGE_MIN = 4, YOUNG_AGE_MAX = 16, UNLIT_MAX = 3 }; /* in frames */

static const float unlit_share = 0.7F; /* of the last frame's brightness */

/* Where frames are this alike there is little noise, and a bare face has depth to spare. */
static const float clear_likeness = 0.92F, clear_discount = 0.8F;

/* How far a found face may lie from the followed one: in eye distances, and as a ratio of sizes. */
static const float offset_max = 0.6F, size_ratio_max = 1.5F;

struct track {
    struct key_frame *keys[KEYS];
    struct depth_history histories[KEYS];
    int key_count;
    float young_distance; /* of the young key's face from the old one's */
    int width, height;    /* of the frames */
    struct image grey; /* the last frame that was followed, shrunk so that the face suits a view */
    int unlit;         /* frames passed over since then */
    bool noisy;        /* as the face was when the track began */
    struct continuity continuity;
};

struct track *track_new(void)
{
    return allocate(1, sizeof(struct track));
}

void track_free(struct track *track)
{
    if (!track)
        return;
    for (int i = 0; i < KEYS; i++)
        free(track->keys[i]);
    image_free(&track->grey);
    free(track);
}

void track_end(struct track *track)
{
    track->key_count = 0;
}

static void take_frame(struct track *track, const struct image *frame, int width, int height)
{
    image_replace(&track->grey, image_convert(frame, 1));
    if (width != frame->width || height != frame->height)
        image_replace(&track->grey, image_resize(&track->grey, width, height));
}

/* `pose` takes the grid's coordinates into the shrunk frame. Any younger key is dropped. */
static void take_key(struct track *track, int index, struct homography pose)
{
    if (!track->keys[index])
        track->keys[index] = allocate(1, sizeof *track->keys[index]);
    key_frame_take(track->keys[index], &track->grey, pose, track->noisy);
    track->histories[index] = (struct depth_history){0};
    track->key_count = index + 1;
}

static void drop_key(struct track *track, int index)
{
    if (--track->key_count == index)
        return;
    struct key_frame *spare = track->keys[OLD];
    track->keys[OLD] = track->keys[YOUNG];
    track->keys[YOUNG] = spare;
    track->histories[OLD] = track->histories[YOUNG];
}

enum following track_follow(struct track *track, const struct image *frame)
{
    if (frame->width != track->width || frame->height != track->height)
        track_end(track);
    if (track->key_count == 0)
        return FOLLOWING_NOBODY;
    take_frame(track, frame, track->grey.width, track->grey.height);

    const struct position *last = &track->keys[OLD]->now;
    struct thumbnail thumbnail;
    thumbnail_take(&thumbnail, &track->grey, last->pose);
    if (thumbnail.brightness < unlit_share * last->thumbnail.brightness &&
        track->unlit++ < UNLIT_MAX)
        return FOLLOWING_UNLIT;
    track->unlit = 0;
    /* The track began on an unlit frame, and the lit ones will serve better. */
    if (unlit_share * thumbnail.brightness > last->thumbnail.brightness)
        track_end(track);

    for (int i = track->key_count - 1; i >= 0; i--)
        if (!key_frame_follow(track->keys[i], &track->grey))
            drop_key(track, i);
    if (track->key_count == 0)
        return FOLLOWING_NOBODY;
    const struct position *now = &track->keys[track->key_count - 1]->now;
    enum continuation continuation = continuity_step(&track->continuity, now);
    if (continuation == JOLTED)
        take_key(track, OLD, now->pose);
    if (continuation == CUT)
        track_end(track);
    return track->key_count > 0 ? FOLLOWING_FACE : FOLLOWING_NOBODY;
}

/* From the grid's coordinates into the shrunk frame. */
static struct homography grid_pose(const struct track *track, struct affine pose)
{
    float x = (float)track->grey.width / (float)track->width;
    float y = (float)track->grey.height / (float)track->height;
    struct affine shrink = {x, 0, (x - 1) / 2, 0, y, (y - 1) / 2};
    return homography_from_affine(pose_compose(shrink, pose_compose(pose, grid_to_aligned())));
}

bool track_is_at(const struct track *track, struct affine pose)
{
    if (track->key_count == 0)
        return false;
    const struct position *now = &track->keys[track->key_count - 1]->now;
    struct homography found =
        homography_compose(homography_invert(now->pose), grid_pose(track, pose));
    struct point brow = homography_apply(&found, (struct point){0, 0});
    struct point mouth = homography_apply(&found, (struct point){0, 1});
    float size = mouth.y - brow.y;
    return hypotf(brow.x, brow.y) < offset_max && size < size_ratio_max &&
           size > 1 / size_ratio_max;
}

static void begin(struct track *track, const struct image *frame, struct affine pose)
{
    float eyes = pose_scale(grid_to_aligned()) * pose_scale(pose);
    float shrink = fmaxf(1, roundf(eyes / VIEW_EYE_DISTANCE));
    track->width = frame->width;
    track->height = frame->height;
    take_frame(track, frame, (int)fmaxf(2, (float)frame->width / shrink),
               (int)fmaxf(2, (float)frame->height / shrink));
    struct image face = crop_square(frame, ALIGNED_SIDE, pose, IMAGE_REPEAT_EDGE);
    track->noisy = quality_is_noisy(quality_light(&face));
    image_free(&face);
    take_key(track, OLD, grid_pose(track, pose));
    continuity_begin(&track->continuity, &track->keys[OLD]->now, track->noisy);
    track->unlit = 0;
}

void track_anchor(struct track *track, const struct image *frame, struct affine pose)
{
    if (track->key_count == 0) {
        begin(track, frame, pose);
        return;
    }
    struct point travel = key_frame_travel(track->keys[OLD]);
    float distance = hypotf(travel.x, travel.y);
    int age = track->keys[track->key_count - 1]->age;
    if (age >= YOUNG_AGE_MAX ||
        (age >= YOUNG_AGE_MIN && (track->key_count == 1 || distance > track->young_distance))) {
        take_key(track, YOUNG, grid_pose(track, pose));
        track->young_distance = distance;
    }
}

void track_measure(struct track *track, struct sighting *sighting)
{
    float best = -1;
    struct depth chosen = {0};
    for (int i = 0; i < track->key_count; i++) {
        struct depth depth = depth_measure(track->keys[i], sighting->cover, &track->histories[i]);
        if (sighting->cover == COVER_BARE && track->continuity.usual_likeness > clear_likeness)
            depth.score *= clear_discount;
        depth.travel = fminf(depth.travel, track->continuity.smooth_travel);
        sighting->depth = depth.score;
        sighting->travel = depth.travel;
        if (nod_progress(sighting) > best) {
            best = nod_progress(sighting);
            chosen = depth;
        }
    }
    sighting->depth = chosen.score;
    sighting->travel = chosen.travel;
}
