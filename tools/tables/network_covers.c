/* The cover classifier: a logistic regression, learned on painted masks and sunglasses. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "core/vector.h"
#include "tools/tables/network_steps.h"

enum { ROUNDS = 600 };

static const float penalty = 3; /* on the squared weights, against the summed loss */
static const float momentum = 0.97F;

struct example {
    int guise;
    float bands[BAND_VALUES + 1]; /* centred, and then a 1 for the bias */
};

struct plane {
    float of[GUISE_COUNT][BAND_VALUES + 1];
};

static size_t gather(const struct workshop *workshop, struct example **examples, float *mean)
{
    static const struct treatment treatments[] = {
        {.cover = COVER_BARE},
        {.cover = COVER_BARE, .faults = true},
        {.cover = COVER_MASK, .faults = true},
        {.cover = COVER_SUNGLASSES, .faults = true},
        {.cover = COVER_MASK, .hidden = true, .faults = true}};
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(treatments); kind++) {
        struct batch batch = corpus_batch(workshop, "lfw/others", treatments[kind]);
        *examples = reallocate(*examples, count + batch.count, sizeof **examples);
        for (size_t i = 0; i < batch.count; i++) {
            if (!batch.specimens[i].found)
                continue;
            struct example *example = &(*examples)[count++];
            *example = (struct example){
                .guise = treatments[kind].hidden ? GUISE_HIDDEN : (int)treatments[kind].cover,
                .bands[BAND_VALUES] = 1};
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
    float odds[GUISE_COUNT], highest = -INFINITY, total = 0;
    for (int guise = 0; guise < GUISE_COUNT; guise++) {
        odds[guise] = vector_dot(plane->of[guise], example->bands, BAND_VALUES + 1);
        highest = fmaxf(highest, odds[guise]);
    }
    for (int guise = 0; guise < GUISE_COUNT; guise++)
        total += odds[guise] = expf(fmaxf(-50, odds[guise] - highest));
    for (int guise = 0; guise < GUISE_COUNT; guise++)
        vector_add(gradient->of[guise], odds[guise] / total - (float)(guise == example->guise),
                   example->bands, BAND_VALUES + 1);
    return -logf(odds[example->guise] / total);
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
        for (int guise = 0; guise < GUISE_COUNT; guise++) {
            vector_add(gradient.of[guise], penalty, plane.of[guise], BAND_VALUES);
            vector_scale(speed.of[guise], momentum, BAND_VALUES + 1);
            vector_add(speed.of[guise], -4 / squares, gradient.of[guise], BAND_VALUES + 1);
            vector_add(plane.of[guise], 1, speed.of[guise], BAND_VALUES + 1);
        }
    }
    for (int guise = 0; guise < GUISE_COUNT; guise++) {
        vector_add(tables->weights[guise], 1, plane.of[guise], BAND_VALUES);
        tables->biases[guise] =
            plane.of[guise][BAND_VALUES] - vector_dot(plane.of[guise], mean, BAND_VALUES);
    }
    printf("covers: mean loss %.4f on %zu faces\n", loss / (float)count, count);
    free(examples);
}
