/* The parts of learning the pixel matcher's tables. No part but the last knows who anyone is. */
#pragma once

#include "common/base/random.h"
#include "core/tables.h"
#include "eval/papers/matrix.h"
#include "tools/tables/folders.h"
#include "vision/face/pixel_pose.h"

/* A grey photo in which both the cascades and the network detector found the same face. */
struct training_face {
    struct image photo;
    struct pose rough, exact; /* the cascades', and at first the network's */
    struct pose upturned;     /* what the cascades find with the photo upside down */
    struct box box;           /* the network's */
};

struct training_set {
    struct training_face *items;
    int count;
};

/* Also replaces each face's exact pose with the one that the gauges give. */
void learn_pixel_gauges(struct training_set training, struct pixel_gauges *gauges);

void learn_pixel_whitenings(struct training_set training, struct pixel_tables *tables);

/* Prints the scores that the thresholds come from. */
void learn_pixel_thresholds(const struct folders *folders, const struct pixel_gauges *gauges,
                            struct pixel_tables *tables);

/* Shades a grey crop of a face as by a lamp at a random place, and gives it a camera's faults. */
void relight(struct image *face, struct random *random);

/* Rounds values to 16 bits, and returns the scale that restores them. */
float quantise(const double *values, int count, int16_t *rounded);
