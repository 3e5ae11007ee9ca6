/* The step "pixels". The network detector only marks where the faces to learn from lie. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "tools/tables/pixel_steps.h"
#include "vision/cascade/locator.h"
#include "vision/face/describer.h"
#include "vision/image/codec.h"

/* Strangers of a population that the whitening has not seen score higher, so there are two. */
static const char *const lesson_lists[] = {"lfw/others", "rmfrd/enrol"};

static const float same_face_distance = 0.3F; /* between the two detectors' centres, in axes */

float quantise(const double *values, int count, int16_t *rounded)
{
    double greatest = 0;
    for (int i = 0; i < count; i++)
        greatest = fmax(greatest, fabs(values[i]));
    for (int i = 0; i < count; i++)
        rounded[i] = (int16_t)lrint(values[i] / greatest * INT16_MAX);
    return (float)(greatest / INT16_MAX);
}

/* In the coordinates of the upright photo. If they find nothing, the face itself upside down. */
static struct pose find_upturned(const struct locator *locator, const struct lesson *lesson)
{
    struct image turned = image_turn(&lesson->photo, 2);
    float complex corner = (float)(turned.width - 1) + (float)(turned.height - 1) * I;
    struct pose pose = {corner - lesson->exact.centre, lesson->exact.axis};
    locator_find(locator, &turned, &pose);
    image_free(&turned);
    return (struct pose){corner - pose.centre, -pose.axis};
}

static bool make_lesson(const struct locator *locator, void *network, const struct image *photo,
                        struct lesson *lesson)
{
    struct place place;
    if (!locator_find(locator, photo, &lesson->rough) ||
        !network_describer.find(network, photo, false, &place))
        return false;
    network_describer.align(network, photo, &place);
    lesson->box = place.box;
    lesson->exact = pose_from_affine(place.pose);
    if (!(cabsf(lesson->exact.centre - lesson->rough.centre) <
          same_face_distance * cabsf(lesson->exact.axis)))
        return false;
    lesson->photo = image_convert(photo, 1);
    lesson->upturned = find_upturned(locator, lesson);
    return true;
}

static struct lessons gather_lessons(const struct workshop *workshop)
{
    struct error error;
    struct locator *locator = locator_open(&error);
    struct network_files *files = network_files_open(workshop->networks);
    void *network = locator ? network_describer.open(files, &error) : NULL;
    network_files_close(files);
    if (!network)
        errx(EXIT_FAILURE, "%s", error.text);
    struct lessons lessons = {0};
    for (size_t i = 0; i < COUNT_OF(lesson_lists); i++) {
        struct list list = workshop_list(workshop, lesson_lists[i]);
        lessons.items =
            reallocate(lessons.items, (size_t)lessons.count + list.count, sizeof *lessons.items);
        for (size_t j = 0; j < list.count; j++) {
            struct image photo = load_photo(list.photos[j].path);
            lessons.count += make_lesson(locator, network, &photo, &lessons.items[lessons.count]);
            image_free(&photo);
        }
        list_free(&list);
    }
    network_describer.close(network);
    locator_close(locator);
    return lessons;
}

struct image load_photo(const char *path)
{
    struct image photo;
    struct error error;
    if (!image_load(path, IMAGE_FRAME_SIDE, &photo, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    return photo;
}

void learn_pixels(const struct workshop *workshop)
{
    static struct pixel_gauges gauges;
    static struct pixel_tables tables;
    struct lessons lessons = gather_lessons(workshop);
    printf("the pixel matcher learns from %d faces\n", lessons.count);
    learn_pixel_gauges(lessons, &gauges);
    learn_pixel_whitenings(lessons, &tables);
    for (int i = 0; i < lessons.count; i++)
        image_free(&lessons.items[i].photo);
    free(lessons.items);
    learn_pixel_thresholds(workshop, &gauges, &tables);
    workshop_save(workshop, "pixel-gauges.tables", &gauges, sizeof gauges);
    workshop_save(workshop, "pixels.tables", &tables, sizeof tables);
}
