/* The step "pixels". The network detector only marks where the faces to learn from lie. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "tools/tables/pixel_steps.h"
#include "vision/cascade/locator.h"
#include "vision/face/describer.h"

/* Strangers of a population that the whitening has not seen score higher, so there are two. */
static const char *const training_lists[] = {"lfw/others", "rmfrd/enrol"};

static const float same_face_distance = 0.3F; /* between the two detectors' centres, in axes */

static struct pixel_tables learned;
const struct pixel_tables *const pixel_tables = &learned;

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
static struct pose find_upturned(const struct locator *locator,
                                 const struct training_face *original)
{
    struct image turned = image_turn(&original->photo, 2);
    float complex corner = (float)(turned.width - 1) + (float)(turned.height - 1) * I;
    struct pose pose = {corner - original->exact.centre, original->exact.axis};
    locator_find(locator, &turned, &pose);
    image_free(&turned);
    return (struct pose){corner - pose.centre, -pose.axis};
}

static bool mark_face(const struct locator *locator, void *network, const struct image *photo,
                      struct training_face *original)
{
    struct place place;
    if (!locator_find(locator, photo, &original->rough) ||
        !network_describer.find(network, photo, false, &place))
        return false;
    network_describer.align(network, photo, &place);
    original->box = place.box;
    original->exact = pose_from_affine(place.pose);
    if (!(cabsf(original->exact.centre - original->rough.centre) <
          same_face_distance * cabsf(original->exact.axis)))
        return false;
    original->photo = image_convert(photo, 1);
    original->upturned = find_upturned(locator, original);
    return true;
}

static struct training_set load_training_set(const struct folders *folders)
{
    struct error error;
    struct locator *locator = locator_open(&error);
    struct network_files *files = network_files_open(folders->networks);
    void *network = locator ? network_describer.open(files, &error) : NULL;
    network_files_close(files);
    if (!network)
        errx(EXIT_FAILURE, "%s", error.text);
    struct training_set training = {0};
    for (size_t i = 0; i < COUNT_OF(training_lists); i++) {
        struct list list = load_list(folders, training_lists[i]);
        training.items =
            reallocate(training.items, (size_t)training.count + list.count, sizeof *training.items);
        for (size_t j = 0; j < list.count; j++) {
            struct image photo = load_photo(list.photos[j].path);
            training.count += mark_face(locator, network, &photo, &training.items[training.count]);
            image_free(&photo);
        }
        list_free(&list);
    }
    network_describer.close(network);
    locator_close(locator);
    return training;
}

void learn_pixels(const struct folders *folders)
{
    static struct pixel_gauges gauges;
    struct training_set training = load_training_set(folders);
    printf("the pixel matcher learns from %d faces\n", training.count);
    learn_pixel_gauges(training, &gauges);
    learn_pixel_whitenings(training, &learned);
    for (int i = 0; i < training.count; i++)
        image_free(&training.items[i].photo);
    free(training.items);
    learn_pixel_thresholds(folders, &gauges, &learned);
    save_table(folders, "pixel-gauges.tables", &gauges, sizeof gauges);
    save_table(folders, "pixels.tables", &learned, sizeof learned);
}
