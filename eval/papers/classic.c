#include "eval/papers/classic.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/papers/family.h"

enum { MODULE_SIDE_MIN = 2 };

const char *const method_names[METHOD_COUNT] = {
    "pca", "lda", "lpp", "npe", "lrc", "mlrc", "mlrc-4", "src", "wmlrc-rp", "wmlrc-th", "ikfda"};
const char *const distance_names[DISTANCE_COUNT] = {"cosine", "plain", "gradient"};
const char *const strips_names[STRIPS_COUNT] = {"summed", "least"};

const struct classic_options classic_defaults = {
    .side = 40, .channels = 1, .modules = 16, .bins = 64};

static const struct family *const families[METHOD_COUNT] = {
    [METHOD_PCA] = &subspace_family,     [METHOD_LDA] = &subspace_family,
    [METHOD_LPP] = &subspace_family,     [METHOD_NPE] = &subspace_family,
    [METHOD_LRC] = &modular_family,      [METHOD_MLRC] = &modular_family,
    [METHOD_MLRC_4] = &modular_family,   [METHOD_WMLRC_RP] = &modular_family,
    [METHOD_WMLRC_TH] = &modular_family, [METHOD_SRC] = &sparse_family,
    [METHOD_IKFDA] = &fisher_family,
};

bool classic_options_check(const struct classic_options *options, struct error *error)
{
    if (options->side < CLASSIC_SIDE_MIN || options->side > CLASSIC_SIDE_MAX)
        return FAIL(error, "the size must be from %d to %d pixels", CLASSIC_SIDE_MIN,
                    CLASSIC_SIDE_MAX);
    if (options->channels != 1 && options->channels != 3)
        return FAIL(error, "the channels must be 1, for grey, or 3, for colour");
    int across = options->modules > 0 ? (int)sqrt(options->modules) : 1;
    if (across * across != options->modules || options->modules > CLASSIC_MODULES_MAX)
        return FAIL(error, "the modules must be a square number up to %d, such as 4, 16 or 25",
                    CLASSIC_MODULES_MAX);
    if (across * MODULE_SIDE_MIN > options->side)
        return FAIL(error, "%d modules need a size of %d pixels or more", options->modules,
                    across * MODULE_SIDE_MIN);
    if (options->bins < 2 || options->bins > CLASSIC_BINS_MAX)
        return FAIL(error, "the bins must be from 2 to %d", CLASSIC_BINS_MAX);
    return true;
}

struct classic *classic_new(enum classic_method method, const struct classic_options *options)
{
    struct classic *classic = allocate(1, sizeof *classic);
    *classic = (struct classic){
        .method = method,
        .options = *options,
        .length = options->side * options->side * options->channels,
        .first = allocate(1, sizeof(int)),
        .learned = allocate(1, families[method]->size),
    };
    return classic;
}

void classic_free(struct classic *classic)
{
    if (!classic)
        return;
    families[classic->method]->forget(classic);
    for (int i = 0; i < classic->first[classic->people]; i++)
        image_free(&classic->faces[i]);
    free(classic->faces);
    free(classic->first);
    free(classic->learned);
    free(classic);
}

void classic_add_person(struct classic *classic, const struct image *faces, size_t count)
{
    size_t before = (size_t)classic->first[classic->people++];
    classic->first = reallocate(classic->first, (size_t)classic->people + 1, sizeof(int));
    classic->first[classic->people] = (int)(before + count);
    classic->faces = reallocate(classic->faces, before + count, sizeof *faces);
    for (size_t i = 0; i < count; i++)
        classic->faces[before + i] = image_convert(&faces[i], classic->options.channels);
}

bool classic_learn(struct classic *classic, struct error *error)
{
    if (classic->people < 2)
        return FAIL(error, "identifying needs the faces of two people or more");
    if (classic->first[classic->people] > CLASSIC_FACES_MAX)
        return FAIL(error, "at most %d faces can be enrolled", CLASSIC_FACES_MAX);
    if (!matrix_start(error))
        return false;
    return families[classic->method]->learn(classic) ||
           FAIL(error, "%s cannot learn from these faces: they are too much alike",
                method_names[classic->method]);
}

void classic_identify(struct classic *classic, const struct image *faces, size_t count, int *people)
{
    families[classic->method]->identify(classic, faces, (int)count, people);
}

bool classic_can_explain(enum classic_method method)
{
    return families[method]->explain;
}

struct explanation classic_explain(struct classic *classic, const struct image *face)
{
    struct explanation explanation = {image_new(face->width, face->height, face->channels),
                                      image_new(face->width, face->height, face->channels)};
    families[classic->method]->explain(classic, face, &explanation);
    return explanation;
}

int classic_owner(const struct classic *classic, int face)
{
    int person = 0;
    while (classic->first[person + 1] <= face)
        person++;
    return person;
}

int index_of_least(const double *values, int count)
{
    int least = 0;
    for (int i = 1; i < count; i++)
        if (values[i] < values[least])
            least = i;
    return least;
}

uint8_t level_of(float value)
{
    return (uint8_t)lrintf(fminf(fmaxf(value, 0), UINT8_MAX));
}
