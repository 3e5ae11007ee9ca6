#include "vision/net/net.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "vision/net/arena.h"
#include "vision/net/plan.h"
#include "vision/net/step.h"

struct net {
    struct weights weights;
    void *mapping; /* NULL if the bytes are the caller's */
    size_t size;
    struct plan plan;
    float *arena; /* of its last run */
};

/* The network whose results are in this thread's arena, if any. */
static _Thread_local const struct net *occupant;

struct net *net_open_memory(const void *bytes, size_t size, struct error *error)
{
    struct weights weights;
    if (!weights_parse(&weights, bytes, size, error))
        return NULL;
    struct net *net = allocate(1, sizeof *net);
    net->weights = weights;
    net->size = size;
    return net;
}

static struct net *open_mapped(int fd, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        error_set(error, "not a weights file");
        return NULL;
    }
    size_t size = (size_t)status.st_size;
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED) {
        error_set(error, "%m");
        return NULL;
    }
    struct net *net = net_open_memory(mapping, size, error);
    if (net)
        net->mapping = mapping;
    else
        munmap(mapping, size);
    return net;
}

struct net *net_open(const char *folder, const char *name, struct error *error)
{
    struct net *net = NULL;
    char *path = formatted("%s/%s", folder, name);
    int fd = file_open(path);
    if (fd < 0) {
        error_set(error, "%m");
    } else {
        net = open_mapped(fd, error);
        close(fd);
    }
    if (!net)
        error_set(error, "%s: %s; build or install wmlrc again, with its networks", path,
                  error->text);
    free(path);
    return net;
}

void net_close(struct net *net)
{
    if (!net)
        return;
    if (!occupant || occupant == net) {
        occupant = NULL;
        arena_release();
    }
    if (net->mapping)
        munmap(net->mapping, net->size);
    free(net);
}

const uint8_t *net_hash(const struct net *net)
{
    return net->weights.header->hash;
}

void net_warm(struct net *net)
{
    if (net->mapping)
        madvise(net->mapping, net->size, MADV_POPULATE_READ);
    arena_warm();
}

static struct map map_of(const struct net *net, int index)
{
    if (index == NO_LAYER)
        return (struct map){0};
    const struct layer *layer = &net->weights.layers[index];
    const struct place *place = &net->plan.places[index];
    return (struct map){.height = place->height,
                        .width = place->width,
                        .channels = layer->channels,
                        .pitch = layer_pitch(layer),
                        .values = net->arena + place->start};
}

bool net_run(struct net *net, const uint8_t *rgb, int width, int height)
{
    bool planned = plan_make(&net->plan, &net->weights, width, height);
    net->arena = planned ? arena_reserve(net->plan.arena_floats) : NULL;
    occupant = net->arena ? net : NULL;
    if (!occupant)
        return false;

    for (int index = 0; index < net->weights.header->layer_count; index++) {
        const struct layer *layer = &net->weights.layers[index];
        step_run(&(struct step){.layer = *layer,
                                .numbers = weights_numbers(&net->weights, layer),
                                .rgb = rgb,
                                .input = map_of(net, layer->input),
                                .other = map_of(net, layer->other),
                                .result = map_of(net, index)});
    }
    return true;
}

struct tensor net_output(const struct net *net, size_t index)
{
    size_t seen = 0;
    for (int layer = 0; occupant == net && layer < net->weights.header->layer_count; layer++)
        if (net->weights.layers[layer].operation == OP_OUTPUT && seen++ == index) {
            struct map map = map_of(net, layer);
            return (struct tensor){map.height, map.width, map.channels, map.values};
        }
    return (struct tensor){0};
}
