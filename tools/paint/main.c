/* paint mask|sunglasses PHOTO OUTPUT.png: paints a cover on the face, for tests and benchmarks. */
#include <err.h>

#include "common/base/text.h"
#include "core/names.h"
#include "eval/paint.h"
#include "tools/render/still.h"
#include "vision/image/codec.h"

int main(int argc, char **argv)
{
    int cover = argc == 4 ? text_index(argv[1], cover_names, COVER_COUNT) : -1;
    if (cover < 0)
        errx(2, "usage: paint mask|sunglasses PHOTO OUTPUT.png");
    struct error error;
    struct image photo = {0};
    struct affine pose;
    struct face_finder *finder = still_open_finder(&error);
    bool done = finder && image_load(argv[2], IMAGE_FULL_SIZE, &photo, &error) &&
                (face_pose(finder, &photo, &pose) || FAIL(&error, "%s shows no face", argv[2]));
    if (done) {
        paint_cover(&photo, pose, (enum cover)cover, &(struct random){1});
        done = image_save_png(argv[3], &photo, &error);
    }
    if (!done)
        warnx("%s", error.text);
    image_free(&photo);
    face_close(finder);
    return done ? 0 : 1;
}
