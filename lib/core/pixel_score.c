/* The paper's WMLRC-TH, made able to say no. Each module is regressed on the look's, and weighed by
 * how like the look's its grey levels are. But the modules are whitened edges, not pixels, and each
 * is judged by the cosine with its fit, so that a dark or blank one earns nothing. */
#include "core/pixel_score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/histogram.h"
#include "core/method.h"
#include "core/regression.h"
#include "core/tables.h"
#include "core/vector.h"

enum { SAMPLES_MAX = 5, BURNT_BINS = 2 };

static const float ridge = 1;
static const float softening = 0.2F;   /* of the histogram weights */
static const float burnt_share = 0.5F; /* of a module's pixels, in the last BURNT_BINS */
static const float value_max = 8;      /* more than any picture gives */

/* A face's module whitens to a length between these. A shorter one is nearly blank. A longer one is
 * mostly something else, such as heavy spectacles or a hat, which a stranger could wear as well. */
static const float usual_length_min = 0.7F, usual_length_max = 1.35F;
static const float unusual_falloff = 4; /* a power */

struct pixel_look {
    size_t samples;
    struct regression *regressions[PIXEL_MODULES];
    float histograms[PIXEL_MODULES][PIXEL_BINS]; /* the samples' mean */
};

int pixel_module_pair(int module)
{
    int row = module / PIXEL_GRID, column = module % PIXEL_GRID;
    return row * PIXEL_GRID / 2 + (column < PIXEL_GRID / 2 ? column : PIXEL_GRID - 1 - column);
}

static void prepare_module(const struct pixel_whitening *whitening, const float *raw,
                           float *prepared)
{
    float values[PIXEL_MODULE_SIZE], burnt = 0;
    for (int i = 0; i < PIXEL_MODULE_SIZE; i++)
        values[i] = fminf(fmaxf(raw[i], 0), value_max);
    memcpy(prepared + PIXEL_EDGE_VALUES, values + PIXEL_EDGE_VALUES, PIXEL_BINS * sizeof *values);
    for (int i = 1; i <= BURNT_BINS; i++)
        burnt += values[PIXEL_MODULE_SIZE - i];

    const int16_t *row = whitening->triangle;
    for (int i = 0; i < PIXEL_EDGE_VALUES; row += ++i) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j <= i; j++)
            sum += (float)row[j] * values[j];
        prepared[i] = whitening->scale * sum;
    }
    float length = vector_normalise(prepared, PIXEL_EDGE_VALUES);
    float trust = length > usual_length_max ? powf(usual_length_max / length, unusual_falloff)
                                            : fminf(length / usual_length_min, 1);
    vector_scale(prepared, burnt < burnt_share ? trust : 0, PIXEL_EDGE_VALUES);
}

static void prepare_probe(struct probe *probe, const struct sighting *sighting)
{
    for (int module = 0; module < PIXEL_MODULES; module++)
        prepare_module(&pixel_tables->whitenings[pixel_module_pair(module)],
                       sighting->values + module * PIXEL_MODULE_SIZE,
                       probe->values + module * PIXEL_MODULE_SIZE);
}

static void *open_look(const struct look *look)
{
    struct pixel_look *opened = allocate(1, sizeof *opened);
    opened->samples = look->sample_count < SAMPLES_MAX ? look->sample_count : SAMPLES_MAX;
    for (int module = 0; module < PIXEL_MODULES; module++) {
        float edges[SAMPLES_MAX * PIXEL_EDGE_VALUES], prepared[PIXEL_MODULE_SIZE];
        for (size_t i = 0; i < opened->samples; i++) {
            prepare_module(&pixel_tables->whitenings[pixel_module_pair(module)],
                           look->samples[i] + module * PIXEL_MODULE_SIZE, prepared);
            memcpy(edges + i * PIXEL_EDGE_VALUES, prepared, PIXEL_EDGE_VALUES * sizeof *edges);
            vector_add(opened->histograms[module], 1 / (float)opened->samples,
                       prepared + PIXEL_EDGE_VALUES, PIXEL_BINS);
        }
        opened->regressions[module] =
            regression_new(edges, opened->samples, PIXEL_EDGE_VALUES, ridge);
    }
    return opened;
}

static void close_look(void *state)
{
    struct pixel_look *look = state;
    for (int module = 0; module < PIXEL_MODULES; module++)
        regression_free(look->regressions[module]);
    free(look);
}

static struct score score_probe(void *state, const struct probe *probe)
{
    struct pixel_look *look = state;
    struct score score = {.modules = PIXEL_MODULES};
    float agreements[PIXEL_MODULES], distances[PIXEL_MODULES], greatest = 0;
    for (int module = 0; module < PIXEL_MODULES; module++) {
        const float *values = probe->values + module * PIXEL_MODULE_SIZE;
        agreements[module] = regression_agreement(look->regressions[module], values);
        distances[module] =
            histogram_distance(values + PIXEL_EDGE_VALUES, look->histograms[module], PIXEL_BINS);
    }
    histogram_weigh(distances, PIXEL_MODULES, softening, score.weights);
    score.value = vector_dot(score.weights, agreements, PIXEL_MODULES);
    for (int module = 0; module < PIXEL_MODULES; module++)
        greatest = fmaxf(greatest, score.weights[module]);
    for (int module = 0; module < PIXEL_MODULES; module++)
        score.weights[module] /= greatest;
    return score;
}

static float threshold(enum level level, enum cover cover)
{
    return pixel_tables->thresholds[level][cover];
}

const struct method pixel_method = {
    .samples_max = SAMPLES_MAX,
    .prepare = prepare_probe,
    .open = open_look,
    .close = close_look,
    .score = score_probe,
    .threshold = threshold,
    .same_person = 0.21F,
    .same_view = 0.9F,
};
