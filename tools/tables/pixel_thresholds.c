/* Each threshold lies a margin above the best score of any stranger, in sets that nothing was
 * learned from. Every probe is also tried behind a painted mask and painted sunglasses. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "core/gallery.h"
#include "core/names.h"
#include "core/samples.h"
#include "eval/look_of.h"
#include "eval/paint.h"
#include "tools/tables/pixel_steps.h"
#include "vision/face/pixel_describer.h"

static const char *const sets[][2] = {
    {"orl/enrol", "orl/probe-bare"},         {"gt/enrol", "gt/probe-bare"},
    {"faces94/enrol", "faces94/probe-bare"}, {"lfw/enrol", "lfw/probe-bare"},
    {"nuaa/enrol", "nuaa/probe-live"},
};

/* For people whom the sets do not hold. */
static const float margins[LEVEL_COUNT] = {0.04F, 0.09F};

struct calibration {
    void *describer;
    struct list enrolled;
    struct look *looks;        /* for each person */
    struct gallery *galleries; /* of those looks; empty when no face was found */
    float best_strangers[COVER_COUNT];
    size_t comparisons;
};

static bool see(const struct calibration *calibration, const struct image *photo,
                struct place *place, struct sighting *sighting)
{
    *sighting = (struct sighting){.matcher = MATCHER_PIXELS};
    if (!pixel_describer.find(calibration->describer, photo, false, place))
        return false;
    pixel_describer.align(calibration->describer, photo, place);
    if (place->confidence > 0)
        pixel_describer.describe(calibration->describer, photo, place, false, sighting);
    return sighting->sight == SIGHT_USABLE;
}

static void enrol(struct calibration *calibration, size_t person)
{
    static struct sighting sightings[CANDIDATES_MAX];
    const struct list *list = &calibration->enrolled;
    size_t count = 0;
    for (size_t i = 0; i < list->count && count < CANDIDATES_MAX; i++) {
        if (list->photos[i].person_index != person)
            continue;
        struct image photo = load_photo(list->photos[i].path);
        struct place place;
        count += see(calibration, &photo, &place, &sightings[count]);
        image_free(&photo);
    }
    calibration->galleries[person].policy = policy_default(LEVEL_STANDARD);
    if (look_of_sightings(sightings, count, &calibration->looks[person]) > 0)
        gallery_add(&calibration->galleries[person], &calibration->looks[person]);
}

static void try_as_stranger(struct calibration *calibration, const struct sighting *sighting,
                            size_t owner)
{
    struct probe probe;
    probe_from_sighting(&probe, sighting);
    float *best = &calibration->best_strangers[probe.cover];
    for (size_t person = 0; person < calibration->enrolled.people_count; person++) {
        struct gallery *gallery = &calibration->galleries[person];
        if (person != owner && gallery->count > 0) {
            *best = fmaxf(*best, gallery_best(gallery, &probe).score.value);
            calibration->comparisons++;
        }
    }
}

static void try_probe(struct calibration *calibration, const struct listed_photo *listed,
                      struct random *random)
{
    size_t owner = list_find_person(&calibration->enrolled, listed->person);
    struct image photo = load_photo(listed->path);
    struct place bare, place;
    struct sighting sighting;
    bool found = see(calibration, &photo, &bare, &sighting);
    if (found)
        try_as_stranger(calibration, &sighting, owner);
    for (enum cover cover = COVER_MASK; found && cover < COVER_COUNT; cover++) {
        struct image painted = image_convert(&photo, photo.channels);
        paint_cover(&painted, bare.pose, cover, random);
        if (see(calibration, &painted, &place, &sighting))
            try_as_stranger(calibration, &sighting, owner);
        image_free(&painted);
    }
    image_free(&photo);
}

static void try_set(struct calibration *calibration, const struct folders *folders,
                    const char *const *set)
{
    struct random random = {0};
    struct list probes = load_list(folders, set[1]);
    calibration->enrolled = load_list(folders, set[0]);
    size_t people = calibration->enrolled.people_count;
    calibration->looks = allocate(people, sizeof(struct look));
    calibration->galleries = allocate(people, sizeof(struct gallery));
    for (size_t person = 0; person < people; person++)
        enrol(calibration, person);
    for (size_t i = 0; i < probes.count; i++)
        try_probe(calibration, &probes.photos[i], &random);
    for (size_t person = 0; person < people; person++)
        gallery_free(&calibration->galleries[person]);
    free(calibration->galleries);
    free(calibration->looks);
    list_free(&calibration->enrolled);
    list_free(&probes);
}

void learn_pixel_thresholds(const struct folders *folders, const struct pixel_gauges *gauges,
                            struct pixel_tables *tables)
{
    struct error error;
    void *describer = pixel_describer_open(gauges, &error);
    if (!describer)
        errx(EXIT_FAILURE, "%s", error.text);
    float best[COVER_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        struct calibration calibration = {.describer = describer};
        try_set(&calibration, folders, sets[i]);
        printf("%-18s best of %6zu strangers:", sets[i][1], calibration.comparisons);
        for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
            printf("  %s %.3f", cover_names[cover], calibration.best_strangers[cover]);
            best[cover] = fmaxf(best[cover], calibration.best_strangers[cover]);
        }
        putchar('\n');
    }
    /* Seeming covered must never make it easier. */
    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        printf("%-8s thresholds:", level_names[level]);
        for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
            tables->thresholds[level][cover] =
                fmaxf(best[cover], best[COVER_BARE]) + margins[level];
            printf("  %s %.3f", cover_names[cover], tables->thresholds[level][cover]);
        }
        putchar('\n');
    }
    pixel_describer.close(describer);
}
