#include "eval/papers/front.h"

#include <math.h>
#include <string.h>

/* The ellipse's half axes, as shares of half the side. */
static const float ellipse_across = 0.9F, ellipse_down = 1.1F;

struct image front_resize(const struct image *photo, const struct classic_options *options)
{
    struct image converted = image_convert(photo, options->channels);
    struct image face = image_resize(&converted, options->side, options->side);
    image_free(&converted);
    return face;
}

struct image front_crop(const struct image *photo, struct pose pose,
                        const struct classic_options *options)
{
    struct image crop = pose_crop(photo, pose, 0, FRONT_REACH, options->side);
    struct image face = image_convert(&crop, options->channels);
    image_free(&crop);
    float side = (float)face.width;
    for (int y = 0; y < face.height; y++) {
        for (int x = 0; x < face.width; x++) {
            float across = (float)(2 * x + 1) / side - 1, down = (float)(2 * y + 1) / side - 1;
            if (hypotf(across / ellipse_across, down / ellipse_down) > 1)
                memset(face.pixels + (y * face.width + x) * face.channels, 0,
                       (size_t)face.channels);
        }
    }
    return face;
}
