#include "eval/identify/face_set.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/papers/front.h"
#include "eval/progress.h"
#include "vision/image/codec.h"

static struct box whole(const struct image *image)
{
    return (struct box){0, 0, (float)image->width, (float)image->height};
}

static void take_face(struct face_set *set, size_t index, const struct image *photo,
                      const struct locator *locator, const struct classic_options *options)
{
    set->areas[index] = whole(photo);
    if (!locator) {
        set->faces[index] = front_resize(photo, options);
        return;
    }
    struct pose pose;
    if (locator_find(locator, photo, &pose)) {
        float reach = FRONT_REACH * cabsf(pose.axis);
        set->areas[index] = (struct box){crealf(pose.centre) - reach, cimagf(pose.centre) - reach,
                                         2 * reach, 2 * reach};
        set->faces[index] = front_crop(photo, pose, options);
    } else {
        set->faceless++;
    }
}

bool face_set_load(const char *path, const struct locator *locator,
                   const struct classic_options *options, struct face_set *set, struct error *error)
{
    *set = (struct face_set){0};
    if (!list_load(path, &set->list, error))
        return false;
    size_t count = set->list.count;
    set->faces = allocate(count, sizeof *set->faces);
    set->areas = allocate(count, sizeof *set->areas);
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++) {
        struct image photo = {0};
        loaded = image_load(set->list.photos[i].path, IMAGE_PHOTO_SIDE, &photo, error);
        if (loaded)
            take_face(set, i, &photo, locator, options);
        image_free(&photo);
        progress_show("reading", loaded ? i + 1 : count, count);
    }
    if (!loaded)
        face_set_free(set);
    return loaded;
}

void face_set_free(struct face_set *set)
{
    for (size_t i = 0; i < set->list.count; i++)
        image_free(&set->faces[i]);
    free(set->faces);
    free(set->areas);
    list_free(&set->list);
    *set = (struct face_set){0};
}

static void cover(const struct occluded_set *probes, size_t probe, struct image *image,
                  struct box area)
{
    struct random seeds = {probes->seed};
    if (probes->percent > 0)
        occlude(image, area, probes->occlusion, probes->percent,
                (struct random){random_next(&seeds) + probe});
}

struct image occluded_face(const struct occluded_set *probes, size_t probe)
{
    const struct image *clear = &probes->set->faces[probe];
    struct image face = image_convert(clear, clear->channels);
    cover(probes, probe, &face, whole(&face));
    return face;
}

bool occluded_photo(const struct occluded_set *probes, size_t probe, struct image *photo,
                    struct error *error)
{
    if (!image_load(probes->set->list.photos[probe].path, IMAGE_PHOTO_SIDE, photo, error))
        return false;
    cover(probes, probe, photo, probes->set->areas[probe]);
    return true;
}
