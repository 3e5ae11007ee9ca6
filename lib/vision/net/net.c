#include "vision/net/net.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/base/memory.h"
#include "vision/net/plan.h"
#include "vision/net/step.h"

/* Enough for any network at the sizes that a login uses. */
enum { LOGIN_ARENA_BYTES = 2 * HUGE_PAGE_BYTES };

struct net {
    struct weights weights;
    struct pages file; /* empty if the bytes are the caller's */
    struct plan plan;  /* of its last run */
};

/* The memory in which this thread's networks run, and the one whose results are in it, if any. */
static _Thread_local struct pages arena;
static _Thread_local const struct net *occupant;

struct net *net_open_memory(const void *bytes, size_t size, struct error *error)
{
    struct weights weights;
    if (!weights_parse(&weights, bytes, size, error))
        return NULL;
    struct net *net = allocate(1, sizeof *net);
    net->weights = weights;
    return net;
}

struct net *net_load(const struct network_files *files, const char *name, struct error *error)
{
    struct pages file;
    if (!network_files_read(files, name, &file, error))
        return NULL;
    struct net *net = net_open_memory(file.bytes, file.size, error);
    if (net) {
        net->file = file;
    } else {
        error_set(error, "%s: %s", name, error->text);
        pages_free(&file);
    }
    return net;
}

struct net *net_open(const char *folder, const char *name, struct error *error)
{
    struct network_files *files = network_files_open(folder);
    struct net *net = net_load(files, name, error);
    network_files_close(files);
    return net;
}

void net_close(struct net *net)
{
    if (!net)
        return;
    if (!occupant || occupant == net) {
        occupant = NULL;
        pages_free(&arena);
    }
    pages_free(&net->file);
    free(net);
}

const uint8_t *net_hash(const struct net *net)
{
    return net->weights.header->hash;
}

static void reserve_arena(size_t size)
{
    if (size > arena.size) {
        pages_free(&arena);
        arena = pages_allocate(roundup(size, (size_t)HUGE_PAGE_BYTES));
    }
}

void net_warm(struct net *net)
{
    (void)net;
    reserve_arena(LOGIN_ARENA_BYTES);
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
                        .values = (float *)arena.bytes + place->start};
}

bool net_run(struct net *net, const uint8_t *rgb, int width, int height)
{
    occupant = plan_make(&net->plan, &net->weights, width, height) ? net : NULL;
    if (!occupant)
        return false;
    reserve_arena(net->plan.arena_floats * sizeof(float));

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
