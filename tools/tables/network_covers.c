/* The cover classifier: a logistic regression, learned on painted and real covers. */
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
    int label;
    float bands[BAND_VALUES + 1]; /* centred, and then a 1 for the bias */
};

struct plane {
    float of[CLASS_COUNT][BAND_VALUES + 1];
};

static const struct {
    const char *list;
    int label;
    struct treatment treatment;
} sources[] = {
    {"lfw/others", COVER_BARE, {0}},
    {"lfw/others", COVER_BARE, {.faults = true}},
    {"rmfrd/enrol", COVER_BARE, {.mirror = MIRROR_SAMPLE}},
    {"rmfrd/probe-bare", COVER_BARE, {0}},
    {"lfw/others", COVER_MASK, {COVER_MASK, .faults = true}},
    {"lfw/others", COVER_MASK, {COVER_MASK, .shadowed = true, .faults = true}},
    {"rmfrd/probe-mask", COVER_MASK, {.mirror = MIRROR_MASKED}},
    {"ar/probe-mask", COVER_MASK, {.mirror = MIRROR_MASKED}},
    {"lfw/others", COVER_SUNGLASSES, {COVER_SUNGLASSES, .faults = true}},
    {"ar/probe-sunglasses", COVER_SUNGLASSES, {0}},
    {"lfw/others", CLASS_HIDDEN, {COVER_MASK, .hidden = true, .faults = true}},
};

static size_t load_examples(const struct folders *folders, struct example **examples, float *mean)
{
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(sources); kind++) {
        struct batch batch = corpus_batch(folders, sources[kind].list, sources[kind].treatment);
        *examples = reallocate(*examples, count + batch.count, sizeof **examples);
        for (size_t i = 0; i < batch.count; i++) {
            if (!batch.records[i].found)
                continue;
            struct example *example = &(*examples)[count++];
            *example = (struct example){.label = sources[kind].label, .bands[BAND_VALUES] = 1};
            vector_add(example->bands, 1, batch.records[i].features.bands, BAND_VALUES);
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
    float odds[CLASS_COUNT], highest = -INFINITY, total = 0;
    for (int label = 0; label < CLASS_COUNT; label++) {
        odds[label] = vector_dot(plane->of[label], example->bands, BAND_VALUES + 1);
        highest = fmaxf(highest, odds[label]);
    }
    for (int label = 0; label < CLASS_COUNT; label++)
        total += odds[label] = expf(fmaxf(-50, odds[label] - highest));
    for (int label = 0; label < CLASS_COUNT; label++)
        vector_add(gradient->of[label], odds[label] / total - (float)(label == example->label),
                   example->bands, BAND_VALUES + 1);
    return -logf(odds[example->label] / total);
}

/* Gradient descent with momentum. The step is safe because the examples' summed squares bound the
 * loss's curvature. */
void learn_covers(const struct folders *folders, struct cover_tables *tables)
{
    struct example *examples = NULL;
    float mean[BAND_VALUES] = {0}, squares = 0, loss = 0;
    size_t count = load_examples(folders, &examples, mean);
    for (size_t i = 0; i < count; i++)
        squares += vector_dot(examples[i].bands, examples[i].bands, BAND_VALUES + 1);

    struct plane plane = {0}, speed = {0};
    for (int round = 0; round < ROUNDS; round++) {
        struct plane gradient = {0};
        loss = 0;
        for (size_t i = 0; i < count; i++)
            loss += add_gradient(&plane, &examples[i], &gradient);
        for (int label = 0; label < CLASS_COUNT; label++) {
            vector_add(gradient.of[label], penalty, plane.of[label], BAND_VALUES);
            vector_scale(speed.of[label], momentum, BAND_VALUES + 1);
            vector_add(speed.of[label], -4 / squares, gradient.of[label], BAND_VALUES + 1);
            vector_add(plane.of[label], 1, speed.of[label], BAND_VALUES + 1);
        }
    }
    for (int label = 0; label < CLASS_COUNT; label++) {
        vector_add(tables->weights[label], 1, plane.of[label], BAND_VALUES);
        tables->biases[label] =
            plane.of[label][BAND_VALUES] - vector_dot(plane.of[label], mean, BAND_VALUES);
    }
    printf("covers: mean loss %.4f on %zu faces\n", loss / (float)count, count);
    free(examples);
}
