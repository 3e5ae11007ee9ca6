#include "tests/support/seeing.h"

#include "eval/paint.h"
#include "tests/support/testing.h"
#include "vision/face/crop.h"
#include "vision/image/codec.h"

static struct face_finder *finder;

static struct face_finder *open_finder(void)
{
    struct error error;
    if (!finder)
        finder = face_open(MATCHER_NETWORK, need_networks(), true, &error);
    if (!finder)
        fail_msg("%s", error.text);
    return finder;
}

struct sighting see(const struct image *frame, struct face_options options)
{
    struct sighting sighting;
    face_see(open_finder(), frame, options, &sighting);
    return sighting;
}

struct image load_covered(const char *path, enum cover cover, uint64_t seed)
{
    struct image photo;
    struct error error;
    struct affine pose;
    open_finder();
    if (!image_load(path, IMAGE_FRAME_SIDE, &photo, &error))
        fail_msg("%s", error.text);
    if (cover != COVER_BARE) {
        assert_true(face_pose(finder, &photo, &pose));
        paint_cover(&photo, pose, cover, &(struct random){seed});
    }
    return photo;
}

struct image load_with_face(const char *path, enum cover cover, uint64_t seed, struct box *face)
{
    struct image frame = load_covered(path, COVER_BARE, 0);
    struct affine pose;
    *face = (struct box){0, 0, (float)frame.width, (float)frame.height};
    if (face_pose(finder, &frame, &pose)) {
        struct point middle = pose_apply(pose, (struct point){56, 60});
        float width = 86 * pose_scale(pose), height = ALIGNED_SIDE * pose_scale(pose);
        *face = (struct box){middle.x - width / 2, middle.y - height / 2, width, height};
        paint_cover(&frame, pose, cover, &(struct random){seed});
    }
    return frame;
}

int stop_seeing(void **state)
{
    (void)state;
    face_close(finder);
    finder = NULL;
    return 0;
}
