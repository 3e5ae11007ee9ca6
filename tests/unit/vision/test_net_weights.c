/* Weights with a right checksum and wrong layers are refused, or at worst run within bounds. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "tests/support/testing.h"
#include "tools/import/pack.h"

enum { SIDE = 8, CHANNELS = 20 };

/* The layers of the sample, which has every operation. */
enum { PIXELS, FIRST, DEPTHWISE, POOL, ENLARGE, ADD, PRODUCT, COLLAPSE, SIGMOID, SCALE, ROWS };

static const uint8_t image[SIDE * SIDE * COLOURS];
static uint8_t *sample;
static size_t sample_size;

static int add_filter(struct graph *graph, int input, enum operation operation, int kernel,
                      int stride)
{
    float weights[CHANNELS * CHANNELS * SIDE * SIDE];
    for (size_t at = 0; at < COUNT_OF(weights); at++)
        weights[at] = 0.25F;
    return graph_filter(graph, input,
                        (struct filter){operation, CHANNELS, kernel, stride, weights, weights});
}

static int make_sample(void **state)
{
    (void)state;
    static struct graph graph = {.least_side = SIDE, .greatest_side = SIDE};
    add_filter(&graph, graph_pixels(&graph, 1, 0), OP_CONVOLUTION, 3, 2);
    add_filter(&graph, FIRST, OP_DEPTHWISE, 3, 1);
    graph_apply(&graph, OP_MAX_POOL, DEPTHWISE, NO_LAYER);
    graph_apply(&graph, OP_ENLARGE, POOL, NO_LAYER);
    graph_apply(&graph, OP_ADD, ENLARGE, FIRST);
    add_filter(&graph, ADD, OP_PRODUCT, 1, 1);
    add_filter(&graph, PRODUCT, OP_COLLAPSE, SIDE / 2, 1);
    graph_apply(&graph, OP_SIGMOID, COLLAPSE, NO_LAYER);
    graph_apply(&graph, OP_SCALE, PRODUCT, SIGMOID);
    add_filter(&graph, SCALE, OP_ROWS, SIDE / 2, 1);
    graph_apply(&graph, OP_OUTPUT, ROWS, NO_LAYER);
    graph_apply(&graph, OP_OUTPUT, graph_constant(&graph, 1, (float[]){7}), NO_LAYER);
    sample = pack(&graph, (uint8_t[NET_HASH_SIZE]){0}, &sample_size);
    graph_clear(&graph);
    return 0;
}

enum fate { NOT_OPENED, NOT_RUN, RAN };

/* Of the first `size` bytes of the sample, with the word at `offset` replaced. */
static enum fate fate_of(size_t size, size_t offset, int32_t word, struct error *error)
{
    uint8_t *bytes = memcpy(allocate(size, 1), sample, size);
    if (offset + sizeof word <= size)
        memcpy(bytes + offset, &word, sizeof word);
    struct net *net = net_open_memory(bytes, size, error);
    enum fate fate = !net ? NOT_OPENED : net_run(net, image, SIDE, SIDE) ? RAN : NOT_RUN;
    net_close(net);
    free(bytes);
    return fate;
}

#define HEADER(field) offsetof(struct weights_header, field)
#define LAYER(index, field)                                                                        \
    (sizeof(struct weights_header) + (index) * sizeof(struct layer) + offsetof(struct layer, field))

static void a_whole_file_runs(void **state)
{
    (void)state;
    struct error error;
    struct net *net = net_open_memory(sample, sample_size, &error);
    assert_non_null(net);
    assert_null(net_output(net, 0).values);
    assert_true(net_run(net, image, SIDE, SIDE));
    assert_int_equal(net_output(net, 0).height, SIDE / 2);
    assert_true(net_output(net, 1).values[0] == 7);
    net_close(net);
}

static void a_file_cut_short_is_refused(void **state)
{
    (void)state;
    struct error error;
    for (size_t size = 0; size < sample_size; size += 7)
        assert_int_equal(fate_of(size, HEADER(label), 0, &error), NOT_OPENED);
}

static void each_kind_of_damage_is_named(void **state)
{
    (void)state;
    const struct {
        size_t offset;
        int32_t word;
        const char *cause;
    } cases[] = {
        {HEADER(least_side), 0, "header"},
        {HEADER(greatest_side), SIDE_LIMIT + 1, "header"},
        {HEADER(layer_count), LAYER_LIMIT + 1, "header"},
        {LAYER(PIXELS, channels), 4, "layer 0"},
        {LAYER(FIRST, operation), OPERATION_COUNT, "layer 1"},
        {LAYER(FIRST, input), FIRST, "layer 1"},
        {LAYER(FIRST, input), NO_LAYER, "layer 1"},
        {LAYER(FIRST, stride), 0, "layer 1"},
        {LAYER(FIRST, numbers), 4, "layer 1"},
        {LAYER(FIRST, numbers), (int32_t)sample_size, "layer 1"},
        {LAYER(FIRST, numbers), -WEIGHTS_ALIGNMENT, "layer 1"},
        {LAYER(DEPTHWISE, kernel), 1, "layer 2"},
        {LAYER(DEPTHWISE, channels), 2 * CHANNELS, "layer 2"},
        {LAYER(ADD, other), PIXELS, "layer 5"},
        {LAYER(PRODUCT, stride), 2, "layer 6"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct error error;
        assert_int_equal(fate_of(sample_size, cases[index].offset, cases[index].word, &error),
                         NOT_OPENED);
        assert_contains(error.text, cases[index].cause);
    }
}

static void maps_that_do_not_fit_together_are_not_run(void **state)
{
    (void)state;
    struct error error;
    assert_int_equal(fate_of(sample_size, LAYER(ADD, other), POOL, &error), NOT_RUN);
    assert_int_equal(fate_of(sample_size, LAYER(SCALE, other), POOL, &error), NOT_RUN);
    assert_int_equal(fate_of(sample_size, LAYER(COLLAPSE, kernel), 3, &error), NOT_RUN);
    assert_int_equal(fate_of(sample_size, LAYER(ROWS, input), SIGMOID, &error), NOT_RUN);
}

/* What survives is checked by the sanitisers. */
static void no_change_to_one_word_of_the_layers_does_harm(void **state)
{
    (void)state;
    static const int32_t words[] = {INT32_MIN, -2, -1, 0,  1,  2,    3,
                                    4,         5,  9,  16, 64, 1024, INT32_MAX};
    int fates[RAN + 1] = {0};
    struct error error;
    for (size_t offset = 0; offset < LAYER(ROWS + 4, operation); offset += sizeof *words)
        for (size_t index = 0; index < COUNT_OF(words); index++)
            fates[fate_of(sample_size, offset, words[index], &error)]++;
    assert_true(fates[NOT_OPENED] > 0 && fates[NOT_RUN] > 0 && fates[RAN] > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_file_runs),
        cmocka_unit_test(a_file_cut_short_is_refused),
        cmocka_unit_test(each_kind_of_damage_is_named),
        cmocka_unit_test(maps_that_do_not_fit_together_are_not_run),
        cmocka_unit_test(no_change_to_one_word_of_the_layers_does_harm),
    };
    return cmocka_run_group_tests(tests, make_sample, NULL);
}
