#include "tools/render/still.h"

#include <stdlib.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "eval/paint.h"
#include "vision/face/crop.h"
#include "vision/image/codec.h"
#include "vision/nod/grid.h"

struct face_finder *still_open_finder(struct error *error)
{
    char *networks = formatted("%s/..", file_program_folder());
    struct face_finder *finder = face_open(MATCHER_NETWORK, networks, false, error);
    if (!finder)
        finder = face_open(MATCHER_PIXELS, networks, false, error);
    free(networks);
    return finder;
}

bool still_load(struct still *still, struct face_finder *finder, const char *path, enum cover cover,
                uint64_t seed, struct error *error)
{
    *still = (struct still){0};
    if (!image_load(path, IMAGE_FRAME_SIDE, &still->image, error))
        return false;
    still->image = crop_as_rgb(still->image);
    struct affine pose;
    if (finder && face_pose(finder, &still->image, &pose)) {
        paint_cover(&still->image, pose, cover, &(struct random){seed});
        still->pose = pose_compose(pose, grid_to_aligned());
    }
    return true;
}

bool still_has_face(const struct still *still)
{
    return pose_scale(still->pose) > 0;
}

struct image still_place(const struct still *still, int width, int height, struct affine pose)
{
    return image_warp(&still->image, width, height, pose_compose(still->pose, pose_invert(pose)),
                      IMAGE_REPEAT_EDGE);
}
