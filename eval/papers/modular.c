/* lrc, mlrc, mlrc-4, wmlrc-rp and wmlrc-th. Each regresses every module of the face on the same
 * module of each person's faces. They differ only in how they weigh the residuals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/histogram.h"
#include "core/regression.h"
#include "core/vector.h"
#include "eval/papers/family.h"

enum { MLRC_4_MODULES = 4 };

/* The paper's weight is 1 / distance; this only keeps equal histograms from dividing by zero. */
static const float histogram_softening = 1e-6F;

/* wmlrc-rp: a module's weight rises from 0 to 1 between these shares of the greatest spread. */
static const float spread_low = 0.3F, spread_high = 0.7F;

/* One channel of one module: the places of its values in a face. */
struct part {
    int module;
    int *places;
    size_t length;
};

struct enrolled_part {
    struct regression *regression;
    float *histogram; /* of the mean of the person's faces */
};

struct modular {
    int modules, part_count, people;
    struct part *parts;
    struct enrolled_part *enrolled;  /* part_count for each person */
    bool shown[CLASSIC_MODULES_MAX]; /* false where the elliptical mask leaves nothing */
};

/* For each person, a row of a value for each module, summed over the channels. */
struct measures {
    float *residuals, *histogram_distances, *coefficient_sums, *weights;
};

static void cut_into_parts(struct modular *modular, const struct classic *classic)
{
    int side = classic->options.side, channels = classic->options.channels;
    modular->modules = classic->method == METHOD_LRC ? 1 : classic->options.modules;
    modular->part_count = modular->modules * channels;
    modular->parts = allocate((size_t)modular->part_count, sizeof *modular->parts);
    int across = (int)sqrt(modular->modules), longest = side / across + 1;
    for (int i = 0; i < modular->part_count; i++)
        modular->parts[i] =
            (struct part){.module = i / channels,
                          .places = allocate((size_t)longest * (size_t)longest, sizeof(int))};
    for (int place = 0; place < classic->length; place++) {
        int x = place / channels % side, y = place / channels / side;
        int module = y * across / side * across + x * across / side;
        struct part *part = &modular->parts[module * channels + place % channels];
        part->places[part->length++] = place;
    }
}

static void take_levels(const struct part *part, const struct image *face, float *levels)
{
    for (size_t i = 0; i < part->length; i++)
        levels[i] = face->pixels[part->places[i]];
}

static struct enrolled_part enrol_part(struct classic *classic, int person, const struct part *part)
{
    size_t count = (size_t)(classic->first[person + 1] - classic->first[person]);
    size_t bins = (size_t)classic->options.bins;
    float *samples = allocate(count * part->length, sizeof *samples);
    float *mean = allocate(part->length, sizeof *mean);
    for (size_t i = 0; i < count; i++) {
        take_levels(part, classic->faces + classic->first[person] + i, samples + i * part->length);
        vector_add(mean, 1, samples + i * part->length, part->length);
    }
    for (size_t i = 0; i < part->length; i++)
        mean[i] /= (float)count;
    ((struct modular *)classic->learned)->shown[part->module] |=
        vector_norm(mean, part->length) > 0;
    struct enrolled_part enrolled = {regression_new(samples, count, part->length, 0),
                                     allocate(bins, sizeof(float))};
    histogram_fill(enrolled.histogram, bins, mean, part->length);
    free(mean);
    free(samples);
    return enrolled;
}

static bool learn(struct classic *classic)
{
    struct modular *modular = classic->learned;
    if (!modular->parts)
        cut_into_parts(modular, classic);
    modular->enrolled =
        reallocate(modular->enrolled, (size_t)classic->people * (size_t)modular->part_count,
                   sizeof *modular->enrolled);
    for (; modular->people < classic->people; modular->people++)
        for (int i = 0; i < modular->part_count; i++)
            modular->enrolled[modular->people * modular->part_count + i] =
                enrol_part(classic, modular->people, &modular->parts[i]);
    return true;
}

static void forget(struct classic *classic)
{
    struct modular *modular = classic->learned;
    for (int i = 0; i < modular->people * modular->part_count; i++) {
        regression_free(modular->enrolled[i].regression);
        free(modular->enrolled[i].histogram);
    }
    for (int i = 0; i < modular->part_count; i++)
        free(modular->parts[i].places);
    free(modular->enrolled);
    free(modular->parts);
}

static void measure(const struct classic *classic, const struct image *face,
                    struct measures measures)
{
    const struct modular *modular = classic->learned;
    size_t bins = (size_t)classic->options.bins;
    float *levels = allocate((size_t)classic->length, sizeof *levels), histogram[CLASSIC_BINS_MAX];
    for (int i = 0; i < modular->part_count; i++) {
        const struct part *part = &modular->parts[i];
        take_levels(part, face, levels);
        histogram_fill(histogram, bins, levels, part->length);
        for (int person = 0; person < classic->people; person++) {
            const struct enrolled_part *enrolled =
                &modular->enrolled[person * modular->part_count + i];
            struct fit fit = regression_fit(enrolled->regression, levels);
            int at = person * modular->modules + part->module;
            measures.residuals[at] += fit.residual;
            measures.histogram_distances[at] +=
                modular->shown[part->module]
                    ? histogram_distance(histogram, enrolled->histogram, bins)
                    : INFINITY;
            for (int j = 0; j < classic->first[person + 1] - classic->first[person]; j++)
                measures.coefficient_sums[at] += fit.coefficients[j];
        }
    }
    free(levels);
}

static void weigh_the_best(const struct modular *modular, const float *residuals, int count,
                           float *weights)
{
    while (count-- > 0) {
        int best = -1;
        for (int i = 0; i < modular->modules; i++)
            if (modular->shown[i] && weights[i] == 0 &&
                (best < 0 || residuals[i] < residuals[best]))
                best = i;
        if (best >= 0)
            weights[best] = 1;
    }
}

/* A dark, flat occluder draws small coefficients from everyone; a face draws varied ones. */
static void weigh_by_spread(const struct modular *modular, const float *sums, float *weights)
{
    float greatest = 0;
    for (int module = 0; module < modular->modules; module++) {
        float mean = 0, square = 0;
        for (int person = 0; person < modular->people; person++)
            mean += sums[person * modular->modules + module] / (float)modular->people;
        for (int person = 0; person < modular->people; person++)
            square += powf(sums[person * modular->modules + module] - mean, 2);
        weights[module] = sqrtf(square);
        greatest = fmaxf(greatest, weights[module]);
    }
    for (int module = 0; module < modular->modules; module++) {
        float share = greatest > 0 ? weights[module] / greatest : 1;
        float rise = fminf(fmaxf((share - spread_low) / (spread_high - spread_low), 0), 1);
        weights[module] = rise * rise;
    }
}

/* Names the person, and gives the weights that their modules had. */
static int decide(const struct classic *classic, const struct image *face, float *chosen_weights)
{
    const struct modular *modular = classic->learned;
    size_t modules = (size_t)modular->modules, size = (size_t)classic->people * modules;
    float *room = allocate(4 * size, sizeof *room);
    struct measures measures = {room, room + size, room + 2 * size, room + 3 * size};
    double *totals = allocate((size_t)classic->people, sizeof *totals);
    measure(classic, face, measures);
    if (classic->method == METHOD_WMLRC_RP)
        weigh_by_spread(modular, measures.coefficient_sums, chosen_weights);
    for (int person = 0; person < classic->people; person++) {
        size_t row = (size_t)person * modules;
        float *weights = measures.weights + row;
        if (classic->method == METHOD_WMLRC_TH)
            histogram_weigh(measures.histogram_distances + row, modules, histogram_softening,
                            weights);
        else if (classic->method == METHOD_WMLRC_RP)
            memcpy(weights, chosen_weights, modules * sizeof *weights);
        else
            weigh_the_best(modular, measures.residuals + row,
                           classic->method == METHOD_MLRC_4 ? MLRC_4_MODULES : 1, weights);
        totals[person] = vector_dot(weights, measures.residuals + row, modules);
    }
    int person = index_of_least(totals, classic->people);
    memcpy(chosen_weights, measures.weights + (size_t)person * modules, modules * sizeof(float));
    free(totals);
    free(room);
    return person;
}

static void identify(struct classic *classic, const struct image *faces, int count, int *people)
{
    float weights[CLASSIC_MODULES_MAX];
    for (int i = 0; i < count; i++)
        people[i] = decide(classic, &faces[i], weights);
}

static void explain(struct classic *classic, const struct image *face,
                    struct explanation *explanation)
{
    const struct modular *modular = classic->learned;
    float weights[CLASSIC_MODULES_MAX], greatest = 0;
    float *levels = allocate((size_t)classic->length, sizeof *levels);
    int person = decide(classic, face, weights);
    for (int module = 0; module < modular->modules; module++)
        greatest = fmaxf(greatest, weights[module]);
    for (int i = 0; i < modular->part_count; i++) {
        const struct part *part = &modular->parts[i];
        take_levels(part, face, levels);
        struct fit fit =
            regression_fit(modular->enrolled[person * modular->part_count + i].regression, levels);
        for (size_t j = 0; j < part->length; j++) {
            explanation->evidence.pixels[part->places[j]] =
                level_of(UINT8_MAX * weights[part->module] / greatest);
            explanation->reconstruction.pixels[part->places[j]] = level_of(fit.values[j]);
        }
    }
    free(levels);
}

const struct family modular_family = {sizeof(struct modular), learn, forget, identify, explain};
