/* The cover classifier: a logistic regression, learned on painted masks and sunglasses. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "regress/vector.h"
#include "tools/tables/network_steps.h"

enum { ROUNDS = 600 };

static const float penalty = 3; /* on the squared weights, against the summed loss */
static const float momentum = 0.97F;

struct example {
    enum cover cover;
    float bands[BAND_VALUES + 1]; /* centred, and then a 1 for the bias */
};

struct plane {
    float of[COVER_COUNT][BAND_VALUES + 1];
};

static size_t gather(const struct workshop *workshop, struct example **examples, float *mean)
{
    static const struct treatment treatments[] = {{.cover = COVER_BARE},
                                                  {.cover = COVER_BARE, .faults = true},
                                                  {.cover = COVER_MASK, .faults = true},
                                                  {.cover = COVER_SUNGLASSES, .faults = true}};
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(treatments); kind++) {
        struct batch batch = corpus_batch(workshop, "lfw/others", treatments[kind]);
        *examples = reallocate(*examples, count + batch.count, sizeof **examples);
        for (size_t i = 0; i < batch.count; i++) {
            if (!batch.specimens[i].found)
                continue;
            struct example *example = &(*examples)[count++];
            *example = (struct example){.cover = treatments[kind].cover, .bands[BAND_VALUES] = 1};
            vector_add(example->bands, 1, batch.specimens[i].features.bands, BAND_VALUES);
            vector_add(mean, 1, example->bands, BAND_VALUES);
        }
    }
    vector_scale(mean, 1 / (float)count, BAND_VALUES);
    for (size_t i = 0; i < count; i++)
        vector_add((*examples)[i].bands, -1, mean, BAND_VALUES);
    return count;
}

/* Returns the loss. */
static float add_gradient(const struct plane *plane, const struct example *example,
                          struct plane *gradient)
{
    float odds[COVER_COUNT], highest = -INFINITY, total = 0;
    for (int cover = 0; cover < COVER_COUNT; cover++) {
        odds[cover] = vector_dot(plane->of[cover], example->bands, BAND_VALUES + 1);
        highest = fmaxf(highest, odds[cover]);
    }
    for (int cover = 0; cover < COVER_COUNT; cover++)
        total += odds[cover] = expf(fmaxf(-50, odds[cover] - highest));
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        vector_add(gradient->of[cover], odds[cover] / total - (float)(cover == example->cover),
                   example->bands, BAND_VALUES + 1);
    return -logf(odds[example->cover] / total);
}

/* Gradient descent with momentum. The step is safe because the examples' summed squares bound the
 * loss's curvature. */
void learn_covers(const struct workshop *workshop, struct cover_tables *tables)
{
    struct example *examples = NULL;
    float mean[BAND_VALUES] = {0}, squares = 0, loss = 0;
    size_t count = gather(workshop, &examples, mean);
    for (size_t i = 0; i < count; i++)
        squares += vector_dot(examples[i].bands, examples[i].bands, BAND_VALUES + 1);

    struct plane plane = {0}, speed = {0};
    for (int round = 0; round < ROUNDS; round++) {
        struct plane gradient = {0};
        loss = 0;
        for (size_t i = 0; i < count; i++)
            loss += add_gradient(&plane, &examples[i], &gradient);
        for (int cover = 0; cover < COVER_COUNT; cover++) {
            vector_add(gradient.of[cover], penalty, plane.of[cover], BAND_VALUES);
            vector_scale(speed.of[cover], momentum, BAND_VALUES + 1);
            vector_add(speed.of[cover], -4 / squares, gradient.of[cover], BAND_VALUES + 1);
            vector_add(plane.of[cover], 1, speed.of[cover], BAND_VALUES + 1);
        }
    }
    for (int cover = 0; cover < COVER_COUNT; cover++) {
        vector_add(tables->weights[cover], 1, plane.of[cover], BAND_VALUES);
        tables->biases[cover] =
            plane.of[cover][BAND_VALUES] - vector_dot(plane.of[cover], mean, BAND_VALUES);
    }
    printf("covers: mean loss %.4f on %zu faces\n", loss / (float)count, count);
    free(examples);
}
