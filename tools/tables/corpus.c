#include "tools/tables/corpus.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "core/vector.h"
#include "eval/paint.h"
#include "vision/face/crop.h"
#include "vision/face/face.h"
#include "vision/face/masked_views.h"

enum { BATCHES_MAX = 64, PHOTOS_CHECKED = 5 };

static const float same_features_cosine = 0.998F;

struct networks {
    struct face_finder *finder;
    struct net *detector, *recogniser;
};

/* They last as long as the program. */
static struct networks open_networks(const struct folders *folders)
{
    static struct networks networks;
    struct error error;
    if (!networks.finder)
        networks = (struct networks){face_open(MATCHER_NETWORK, folders->networks, false, &error),
                                     net_open(folders->networks, NET_DETECTOR, &error),
                                     net_open(folders->networks, NET_RECOGNISER, &error)};
    if (!networks.finder || !networks.detector || !networks.recogniser)
        errx(EXIT_FAILURE, "%s", error.text);
    return networks;
}

static void paint(struct image *photo, struct affine pose, struct treatment treatment,
                  struct random random)
{
    paint_cover(photo, pose, treatment.cover, &random);
    if (treatment.hidden)
        paint_cover(photo, pose, COVER_SUNGLASSES, &random);
    if (treatment.shadowed)
        paint_eye_shadow(photo, pose, &random);
    if (treatment.faults)
        paint_faults(photo, paint_random_faults(pose_scale(pose), &random), &random);
}

static void describe(struct networks networks, const struct listed_photo *listed,
                     struct treatment treatment, struct record *record)
{
    struct image photo = load_photo(listed->path);
    struct affine pose;
    *record =
        (struct record){.person = (uint32_t)XXH3_64bits(listed->person, strlen(listed->person))};
    bool found = face_pose(networks.finder, &photo, &pose);
    if (found && (treatment.cover != COVER_BARE || treatment.faults)) {
        uint64_t seed = XXH3_64bits(listed->name, strlen(listed->name)) + treatment.cover;
        paint(&photo, pose, treatment, (struct random){seed});
        found = face_pose(networks.finder, &photo, &pose); /* a cover misleads the landmarks too */
    }
    if (found) {
        struct image aligned = crop_square(&photo, ALIGNED_SIDE, pose, 0);
        record->found = recogniser_run(networks.recogniser, &aligned, &record->features);
        if (treatment.mirror == MIRROR_SAMPLE)
            recogniser_add_mirror(networks.recogniser, &aligned, &record->features);
        if (treatment.mirror == MIRROR_MASKED)
            masked_views_add(networks.detector, networks.recogniser, &photo, pose, 1,
                             &record->features);
        image_free(&aligned);
    }
    image_free(&photo);
}

/* By a majority, since rounding alone can move a painted face's landmarks. */
static bool is_current(struct networks networks, const struct list *list,
                       struct treatment treatment, struct batch batch)
{
    enum { LENGTH = NETWORK_MODULES * NETWORK_MODULE_SIZE };
    size_t same = 0;
    for (size_t i = 0; batch.records && batch.count == list->count && i < PHOTOS_CHECKED; i++) {
        size_t index = i * list->count / PHOTOS_CHECKED;
        struct record fresh, *stored = &batch.records[index];
        describe(networks, &list->photos[index], treatment, &fresh);
        const float *new = *fresh.features.modules, *old = *stored->features.modules;
        same += fresh.person == stored->person && fresh.found == stored->found &&
                vector_dot(new, old, LENGTH) >=
                    same_features_cosine * vector_norm(new, LENGTH) * vector_norm(old, LENGTH);
    }
    return 2 * same > PHOTOS_CHECKED;
}

static struct batch load_batch(const struct folders *folders, const char *name,
                               struct treatment treatment, const char *path)
{
    struct networks networks = open_networks(folders);
    struct list list = load_list(folders, name);
    struct error error;
    size_t size = list.count * sizeof(struct record), stored = 0;
    struct batch batch = {.records = (void *)file_load(path, size, &stored, &error)};
    batch.count = batch.records ? stored / sizeof(struct record) : 0;
    if (!is_current(networks, &list, treatment, batch)) {
        fprintf(stderr, "%s: %zu photos\n", strrchr(path, '/') + 1, list.count);
        batch = (struct batch){list.count, reallocate(batch.records, size, 1)};
        for (size_t i = 0; i < list.count; i++)
            describe(networks, &list.photos[i], treatment, &batch.records[i]);
        if (!file_replace(path, batch.records, size, 0600, &error))
            errx(EXIT_FAILURE, "%s", error.text);
    }
    list_free(&list);
    return batch;
}

struct batch corpus_batch(const struct folders *folders, const char *name,
                          struct treatment treatment)
{
    static const char *const mirror_names[] = {"", ".sample", ".masked"};
    static const char *paths[BATCHES_MAX];
    static struct batch batches[BATCHES_MAX];
    static size_t count;
    char *path = formatted("%s/%s.%s%s%s%s%s", folders->cache, name, cover_names[treatment.cover],
                           treatment.hidden ? ".hidden" : "", treatment.shadowed ? ".shadowed" : "",
                           treatment.faults ? ".faults" : "", mirror_names[treatment.mirror]);
    *strrchr(path, '/') = '.';
    int known = text_index(path, paths, count);
    if (known >= 0) {
        free(path);
        return batches[known];
    }
    if (count == BATCHES_MAX)
        errx(EXIT_FAILURE, "more than %d batches", BATCHES_MAX);
    paths[count] = path;
    batches[count] = load_batch(folders, name, treatment, path);
    return batches[count++];
}
