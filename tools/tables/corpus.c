#include "tools/tables/corpus.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "eval/paint.h"
#include "vision/face/crop.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"

enum { BATCHES_MAX = 64 };

struct eyes {
    struct face_finder *finder;
    struct net *recogniser;
};

static void examine(struct eyes eyes, const struct listed_photo *listed, struct treatment treatment,
                    struct specimen *specimen)
{
    struct image photo;
    struct error error;
    struct affine pose;
    if (!image_load(listed->path, IMAGE_FRAME_SIDE, &photo, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    specimen->person = (uint32_t)XXH3_64bits(listed->person, strlen(listed->person));
    bool found = face_pose(eyes.finder, &photo, &pose);
    if (found && (treatment.cover != COVER_BARE || treatment.faults)) {
        struct random random = {XXH3_64bits(listed->name, strlen(listed->name)) + treatment.cover};
        paint_cover(&photo, pose, treatment.cover, &random);
        if (treatment.hidden)
            paint_cover(&photo, pose, COVER_SUNGLASSES, &random);
        if (treatment.faults)
            paint_faults(&photo, paint_random_faults(pose_scale(pose), &random), &random);
        found = face_pose(eyes.finder, &photo, &pose); /* a cover misleads the landmarks too */
    }
    if (found) {
        struct image aligned = crop_square(&photo, ALIGNED_SIDE, pose, 0);
        specimen->found = recogniser_run(eyes.recogniser, &aligned, &specimen->features);
        if (treatment.sample)
            recogniser_add_mirror(eyes.recogniser, &aligned, &specimen->features);
        image_free(&aligned);
    }
    image_free(&photo);
}

static void make_batch(const struct workshop *workshop, const char *name,
                       struct treatment treatment, const char *path)
{
    struct error error;
    struct eyes eyes = {face_open(MATCHER_NETWORK, workshop->networks, false, &error),
                        net_open(workshop->networks, NET_RECOGNISER, &error)};
    if (!eyes.finder || !eyes.recogniser)
        errx(EXIT_FAILURE, "%s", error.text);
    struct list list = workshop_list(workshop, name);
    fprintf(stderr, "%s: %zu photos\n", strrchr(path, '/') + 1, list.count);
    struct specimen *specimens = allocate(list.count, sizeof *specimens);
    for (size_t i = 0; i < list.count; i++)
        examine(eyes, &list.photos[i], treatment, &specimens[i]);
    if (!file_replace(path, specimens, list.count * sizeof *specimens, 0600, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    free(specimens);
    list_free(&list);
    net_close(eyes.recogniser);
    face_close(eyes.finder);
}

static struct batch map_batch(const char *path)
{
    struct stat status;
    void *specimens = MAP_FAILED;
    int fd = file_open(path);
    if (fd >= 0 && fstat(fd, &status) == 0)
        specimens = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (specimens == MAP_FAILED)
        err(EXIT_FAILURE, "%s", path);
    close(fd);
    return (struct batch){(size_t)status.st_size / sizeof(struct specimen), specimens};
}

struct batch corpus_batch(const struct workshop *workshop, const char *name,
                          struct treatment treatment)
{
    static const char *paths[BATCHES_MAX];
    static struct batch batches[BATCHES_MAX];
    static size_t count;
    char *path = formatted("%s/%s.%s%s%s%s", workshop->cache, name, cover_names[treatment.cover],
                           treatment.hidden ? ".hidden" : "", treatment.faults ? ".faults" : "",
                           treatment.sample ? ".sample" : "");
    *strrchr(path, '/') = '.';
    int known = text_index(path, paths, count);
    if (known >= 0) {
        free(path);
        return batches[known];
    }
    if (count == BATCHES_MAX)
        errx(EXIT_FAILURE, "more than %d batches", BATCHES_MAX);
    if (access(path, F_OK) != 0)
        make_batch(workshop, name, treatment, path);
    paths[count] = path;
    batches[count] = map_batch(path);
    return batches[count++];
}
