#include "enrolld/worker/preview.h"

#include <math.h>
#include <string.h>

void preview_make(struct preview *preview, const struct image *frame,
                  const struct sighting *sighting)
{
    struct image upright = image_turn(frame, (int)sighting->turns);
    float width = (float)upright.width, height = (float)upright.height;
    float scale = fminf(PREVIEW_WIDTH / width, PREVIEW_HEIGHT / height);
    struct image small = image_resize(&upright, (int)fmaxf(1, roundf(width * scale)),
                                      (int)fmaxf(1, roundf(height * scale)));
    struct image rgb = image_convert(&small, 3);

    const struct box *box = &sighting->box;
    preview->box =
        (struct box){box->x / width, box->y / height, box->width / width, box->height / height};
    preview->width = (uint32_t)rgb.width;
    preview->height = (uint32_t)rgb.height;
    memcpy(preview->pixels, rgb.pixels, (size_t)preview->width * preview->height * 3);
    image_free(&rgb);
    image_free(&small);
    image_free(&upright);
}
