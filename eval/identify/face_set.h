/* A list's photos after the paper's front end, and those photos under an occlusion. */
#pragma once

#include "eval/identify/occlusion.h"
#include "eval/list.h"
#include "eval/papers/classic.h"
#include "vision/cascade/locator.h"

struct face_set {
    struct list list;
    struct image *faces; /* for each photo; without pixels when no face was found */
    struct box *areas;   /* of each photo, that became its face */
    size_t faceless;
};

/* Without a locator the photos count as cropped already. On failure there is nothing to free. */
bool face_set_load(const char *path, const struct locator *locator,
                   const struct classic_options *options, struct face_set *set,
                   struct error *error);

/* Also safe on a zeroed set. */
void face_set_free(struct face_set *set);

/* A set under an occlusion: one column of a table of rates. */
struct occluded_set {
    const struct face_set *set;
    enum occlusion occlusion;
    int percent;
    uint64_t seed;
};

/* A probe's face, which it must have, or its whole photo, under the occlusion. Every
 * method gets the same. The caller frees the image. */
struct image occluded_face(const struct occluded_set *probes, size_t probe);
bool occluded_photo(const struct occluded_set *probes, size_t probe, struct image *photo,
                    struct error *error);
