#include "vision/net/plan.h"

#include <sys/param.h>

enum { ARENA_LIMIT_FLOATS = 64 << 20 };

static struct place sized(int height, int width)
{
    return (struct place){.height = height, .width = width};
}

static int positions(int side, const struct layer *layer)
{
    return side < layer->kernel ? 0 : (side - layer->kernel) / layer->stride + 1;
}

/* Empty if the layer cannot take `input`. */
static struct place result_size(const struct layer *layer, struct place input)
{
    bool covered = input.height == layer->kernel && input.width == layer->kernel;
    switch (layer->operation) {
    case OP_PIXELS:
        return sized(input.height + 2, input.width + 2);
    case OP_CONVOLUTION:
        return sized(positions(input.height, layer), positions(input.width, layer));
    case OP_DEPTHWISE:
        return sized(positions(input.height + 2, layer), positions(input.width + 2, layer));
    case OP_COLLAPSE:
        return sized(covered ? 1 : 0, 1);
    case OP_ROWS:
        return sized(covered ? input.height : 0, 1);
    case OP_CONSTANT:
        return sized(1, 1);
    case OP_MAX_POOL:
        return sized(input.height / 2, input.width / 2);
    case OP_ENLARGE:
        return sized(input.height * 2, input.width * 2);
    default:
        return sized(input.height, input.width);
    }
}

static bool size_layer(struct plan *plan, const struct layer *layer, int index, struct place image)
{
    struct place result =
        result_size(layer, layer->input == NO_LAYER ? image : plan->places[layer->input]);
    plan->places[index] = result;
    int64_t floats = (int64_t)result.height * result.width * layer_pitch(layer);
    if (floats == 0 || floats > ARENA_LIMIT_FLOATS)
        return false;
    if (layer->other == NO_LAYER)
        return true;
    struct place wanted = layer->operation == OP_SCALE ? sized(1, 1) : result;
    const struct place *other = &plan->places[layer->other];
    return other->height == wanted.height && other->width == wanted.width;
}

static void find_last_readers(const struct weights *weights, int *last_readers)
{
    for (int index = 0; index < weights->header->layer_count; index++) {
        const struct layer *layer = &weights->layers[index];
        last_readers[index] = layer->operation == OP_OUTPUT ? LAYER_LIMIT : index;
        if (layer->input != NO_LAYER)
            last_readers[layer->input] = MAX(last_readers[layer->input], index);
        if (layer->other != NO_LAYER)
            last_readers[layer->other] = MAX(last_readers[layer->other], index);
    }
}

/* The lowest start at which `floats` overlap no result that is still wanted. */
static size_t find_room(const struct plan *plan, const int *last_readers, int index, size_t floats)
{
    size_t start = 0;
    for (bool moved = true; moved;) {
        moved = false;
        for (int earlier = 0; earlier < index; earlier++) {
            const struct place *taken = &plan->places[earlier];
            if (last_readers[earlier] >= index && taken->start < start + floats &&
                start < taken->end) {
                start = taken->end;
                moved = true;
            }
        }
    }
    return start;
}

static bool takes_side(const struct weights_header *header, int side)
{
    return side > 0 && side <= header->greatest_side && side % header->least_side == 0;
}

bool plan_make(struct plan *plan, const struct weights *weights, int width, int height)
{
    if (!takes_side(weights->header, width) || !takes_side(weights->header, height))
        return false;

    int last_readers[LAYER_LIMIT] = {0};
    find_last_readers(weights, last_readers);
    plan->arena_floats = 0;
    for (int index = 0; index < weights->header->layer_count; index++) {
        const struct layer *layer = &weights->layers[index];
        if (!size_layer(plan, layer, index, sized(height, width)))
            return false;
        struct place *place = &plan->places[index];
        size_t floats = (size_t)place->height * (size_t)place->width * (size_t)layer_pitch(layer);
        floats = roundup(floats, (size_t)CHANNEL_GROUP);
        place->start = find_room(plan, last_readers, index, floats);
        place->end = place->start + floats;
        plan->arena_floats = MAX(plan->arena_floats, place->end);
        if (plan->arena_floats > ARENA_LIMIT_FLOATS)
            return false;
    }
    return true;
}
