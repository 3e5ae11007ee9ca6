#include "vision/face/recogniser.h"

#include <math.h>
#include <string.h>

#include "core/vector.h"

enum { OUTPUT_MAP, OUTPUT_MODULES, MAP_SIDE = NETWORK_MODULES };

/* Black, flat and noise frames stay under this. */
static const float strength_min = 4;

/* In logits. A doubtful face is scored, since it must still match, rather than turned away. */
static const float hidden_margin = 2.3F;

static int size_of(struct tensor tensor)
{
    return tensor.height * tensor.width * tensor.channels;
}

bool recogniser_run(struct net *recogniser, const struct image *aligned, struct features *features)
{
    if (!net_run(recogniser, aligned->pixels, aligned->width, aligned->height))
        return false;
    struct tensor map = net_output(recogniser, OUTPUT_MAP);
    struct tensor modules = net_output(recogniser, OUTPUT_MODULES);
    if (size_of(map) != MAP_SIDE * BAND_VALUES ||
        size_of(modules) != NETWORK_MODULES * NETWORK_MODULE_SIZE)
        return false;
    memcpy(features->modules, modules.values, sizeof features->modules);
    memset(features->bands, 0, sizeof features->bands);
    for (int row = 0; row < MAP_SIDE; row++)
        for (int column = 1; column < MAP_SIDE - 1; column++)
            vector_add(features->bands + row * MAP_CHANNELS, 1.0F / (MAP_SIDE - 2),
                       map.values + (row * MAP_SIDE + column) * MAP_CHANNELS, MAP_CHANNELS);
    return true;
}

void recogniser_add_mirror(struct net *recogniser, const struct image *aligned,
                           struct features *features)
{
    struct image mirrored = image_mirror(aligned);
    struct features other;
    bool ran = recogniser_run(recogniser, &mirrored, &other);
    for (int row = 0; ran && row < NETWORK_MODULES; row++) {
        vector_add(features->modules[row], 1, other.modules[row], NETWORK_MODULE_SIZE);
        vector_scale(features->modules[row], 0.5F, NETWORK_MODULE_SIZE);
    }
    image_free(&mirrored);
}

static float strength_of(const struct features *features)
{
    float centred[NETWORK_MODULE_SIZE] = {0};
    vector_add(centred, -1, cover_tables->mean, NETWORK_MODULE_SIZE);
    for (int row = 0; row < NETWORK_MODULES; row++)
        vector_add(centred, 1, features->modules[row], NETWORK_MODULE_SIZE);
    return vector_norm(centred, NETWORK_MODULE_SIZE);
}

struct reading recogniser_read(const struct features *features)
{
    struct reading reading = {.strength = strength_of(features)};
    float logits[CLASS_COUNT];
    for (int label = 0; label < CLASS_COUNT; label++)
        logits[label] = cover_tables->biases[label] +
                        vector_dot(cover_tables->weights[label], features->bands, BAND_VALUES);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        if (logits[cover] > logits[reading.cover])
            reading.cover = cover;
    bool hidden = logits[CLASS_HIDDEN] > logits[reading.cover] + hidden_margin;
    reading.sight = hidden                             ? SIGHT_HIDDEN
                    : reading.strength >= strength_min ? SIGHT_USABLE
                                                       : SIGHT_NO_FACE;
    return reading;
}
