#include "vision/cascade/locator.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "vision/cascade/cascade.h"

/* A cascade, and the pose of a face in terms of the width of its detection. */
static const struct framing {
    const char *path;
    float drop; /* of the pose's centre below the detection's */
    float axis;
} framings[] = {{CASCADE_FRONTAL, 0.042F, 0.478F}, {CASCADE_IMPROVED, -0.047F, 0.707F}};

enum {
    LEAST_VOTES = 2,
    OTHER_LEAST_VOTES = 4,
    SHORTER_SIDE_MIN = 92, /* pixels; a picture is searched at a size between these */
    SHORTER_SIDE_MAX = 480,
    LONGER_SIDE_MAX = 1280,
    TIGHT_SIDE = 200, /* pixels; a smaller picture may be little more than the face */
};

/* As shares of the shorter side of the picture that is searched. */
static const float least_axis = 0.09F, small_least_axis = 0.0225F;
static const float tight_least_axis = 0.2F, tight_margin = 0.3F;

struct locator {
    struct cascade *cascades[COUNT_OF(framings)];
};

struct locator *locator_open(struct error *error)
{
    struct locator *locator = allocate(1, sizeof *locator);
    for (size_t i = 0; i < COUNT_OF(framings); i++) {
        locator->cascades[i] = cascade_load(framings[i].path, error);
        if (!locator->cascades[i]) {
            locator_close(locator);
            return NULL;
        }
    }
    return locator;
}

void locator_close(struct locator *locator)
{
    for (size_t i = 0; locator && i < COUNT_OF(framings); i++)
        cascade_free(locator->cascades[i]);
    free(locator);
}

struct candidate {
    struct pose pose;
    int votes;
};

static void choose_other(const struct candidate *all, size_t count, struct pose face,
                         struct pose *other)
{
    for (size_t i = 0; i < count; i++) {
        float size = cabsf(all[i].pose.axis);
        if (all[i].votes >= OTHER_LEAST_VOTES && size > cabsf(other->axis) &&
            cabsf(all[i].pose.centre - face.centre) > fmaxf(size, cabsf(face.axis)))
            *other = all[i].pose;
    }
}

/* Searches a view of the picture, whose pixel p is the picture's pose_point(place, p). */
static bool search(const struct locator *locator, const struct image *view, struct pose place,
                   float least_axis_pixels, struct pose *pose, struct pose *other)
{
    struct candidate *all = NULL;
    size_t total = 0, best = 0;
    for (size_t i = 0; i < COUNT_OF(framings); i++) {
        struct cascade_search wanted = {(int)(least_axis_pixels / framings[i].axis), LEAST_VOTES};
        struct detection *faces;
        size_t count = cascade_detect(locator->cascades[i], view, wanted, &faces);
        all = reallocate(all, total + count + 1, sizeof *all);
        for (size_t j = 0; j < count; j++, total++) {
            float width = (float)faces[j].width;
            float complex corner = (float)faces[j].x + (float)faces[j].y * I;
            float complex centre = corner + width * (0.5F + (0.5F + framings[i].drop) * I);
            all[total] = (struct candidate){
                {pose_point(place, centre), place.axis * framings[i].axis * width}, faces[j].votes};
            if (all[total].votes > all[best].votes)
                best = total;
        }
        free(faces);
    }
    *other = (struct pose){0};
    if (total > 0) {
        *pose = all[best].pose;
        choose_other(all, total, *pose, other);
    }
    free(all);
    return total > 0;
}

bool locator_find_two(const struct locator *locator, const struct image *picture, bool small,
                      struct pose *pose, struct pose *other)
{
    float width = (float)picture->width, height = (float)picture->height,
          shorter = fminf(width, height);
    float scale = fminf(fminf(fmaxf(shorter, SHORTER_SIDE_MIN), SHORTER_SIDE_MAX) / shorter,
                        LONGER_SIDE_MAX / fmaxf(width, height));
    struct image grey = image_convert(picture, 1);
    struct image view = image_resize(&grey, (int)fmaxf(roundf(width * scale), 1),
                                     (int)fmaxf(roundf(height * scale), 1));
    image_free(&grey);
    bool tight = shorter < TIGHT_SIDE;
    float margin = tight ? roundf(tight_margin * shorter * scale) : 0;
    if (tight)
        image_replace(&view,
                      image_warp(&view, view.width + 2 * (int)margin, view.height + 2 * (int)margin,
                                 (struct affine){1, 0, -margin, 0, 1, -margin}, IMAGE_REPEAT_EDGE));
    struct pose place = {.centre = -margin / scale * (1 + I), .axis = 1 / scale};
    float least = tight ? tight_least_axis : small ? small_least_axis : least_axis;
    bool found = search(locator, &view, place, least * shorter * scale, pose, other);
    image_free(&view);
    return found;
}

bool locator_find(const struct locator *locator, const struct image *picture, struct pose *pose)
{
    return locator_find_two(locator, picture, false, pose, &(struct pose){0});
}
