/* The imported networks give the outputs that the makers' own files give. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/helper.h"
#include "common/base/memory.h"
#include "tests/support/testing.h"
#include "vision/net/net.h"

/* Products round to 16 bits. The recogniser's weights lose nothing by it, and the others' do. */
static const double EMBEDDING_TOLERANCE = 1e-3, TOLERANCE = 1e-2;

static struct net *open_network(const char *name)
{
    struct error error;
    struct net *net = net_open(need_networks(), name, &error);
    if (!net)
        fail_msg("%s", error.text);
    return net;
}

/* The reference image is (7x + 13y + 29c) mod 256, with c in the network's own order. */
static bool run_on_pattern(struct net *net, int width, int height, bool bgr)
{
    uint8_t *rgb = allocate((size_t)width * (size_t)height, 3);
    for (int at = 0; at < width * height * 3; at++)
        rgb[at] = (uint8_t)(7 * (at / 3 % width) + 13 * (at / 3 / width) +
                            29 * (bgr ? 2 - at % 3 : at % 3));
    bool ran = net_run(net, rgb, width, height);
    free(rgb);
    return ran;
}

static struct tensor shaped_output(struct net *net, size_t index, int height, int width,
                                   int channels)
{
    struct tensor tensor = net_output(net, index);
    assert_int_equal(tensor.height, height);
    assert_int_equal(tensor.width, width);
    assert_int_equal(tensor.channels, channels);
    return tensor;
}

static double sum_of(struct tensor tensor)
{
    double sum = 0;
    for (int at = 0; at < tensor.height * tensor.width * tensor.channels; at++)
        sum += tensor.values[at];
    return sum;
}

static void assert_near(double found, double wanted, double tolerance)
{
    if (!(fabs(found - wanted) <= tolerance))
        fail_msg("%g is not %g", found, wanted);
}

static void the_detector_matches_its_reference(void **state)
{
    (void)state;
    static const int channels[] = {1, 1, 4, 10};
    /* From ONNX Runtime. The means of obj are tiny, so they are compared in proportion. */
    static const double means[3][4] = {
        {0.45771, 7.9704e-07, 0.55103, 0.37852},
        {0.45540, 5.5901e-06, 0.73384, 0.59631},
        {0.51949, 1.1030e-05, 1.11839, 1.05842},
    };
    struct net *net = open_network(NET_DETECTOR);
    assert_true(run_on_pattern(net, 640, 640, true));
    for (size_t index = 0; index < 12; index++) {
        int side = 80 >> index / 4, depth = channels[index % 4];
        double sum = sum_of(shaped_output(net, index, side, side, depth));
        double wanted = means[index / 4][index % 4];
        assert_near(sum / (side * side * depth), wanted, TOLERANCE * fmin(wanted, 1));
    }
    assert_null(net_output(net, 12).values);
    net_close(net);
}

static void the_modules_add_up_to_the_reference_embedding(void **state)
{
    (void)state;
    static const double start[] = {0.1819, -0.1000, -0.3520, -0.0375, -0.0913, 0.2271};
    struct net *net = open_network(NET_RECOGNISER);
    net_warm(net);
    assert_true(run_on_pattern(net, 112, 112, false));
    assert_near(sum_of(shaped_output(net, 0, 7, 7, 64)), 699.83, 0.07);
    struct tensor modules = shaped_output(net, 1, 7, 1, 512);
    struct tensor bias = shaped_output(net, 2, 1, 1, 512);
    double square = 0;
    for (size_t at = 0; at < 512; at++) {
        double value = bias.values[at];
        for (size_t row = 0; row < 7; row++)
            value += modules.values[row * 512 + at];
        if (at < COUNT_OF(start))
            assert_near(value, start[at], EMBEDDING_TOLERANCE);
        square += value * value;
    }
    assert_near(sqrt(square), 3.4258, EMBEDDING_TOLERANCE);
    assert_memory_equal(net_hash(net), "\x0c\xd2\x62\x9f", 4);
    net_close(net);
}

static void assert_logits(const char *name, const double wanted[3])
{
    struct net *net = open_network(name);
    assert_true(run_on_pattern(net, 80, 80, true));
    for (int at = 0; at < 3; at++)
        assert_near(shaped_output(net, 0, 1, 1, 3).values[at], wanted[at], TOLERANCE);
    net_close(net);
}

static void the_photo_checks_match_their_references(void **state)
{
    (void)state;
    assert_logits(NET_PHOTO_NEAR, (double[]){-1.35887, 1.52902, -0.17140});
    assert_logits(NET_PHOTO_FAR, (double[]){-4.07638, 5.86761, -1.79363});
}

static void a_size_that_does_not_suit_is_refused_and_leaves_no_output(void **state)
{
    (void)state;
    struct net *detector = open_network(NET_DETECTOR), *recogniser = open_network(NET_RECOGNISER);
    assert_true(run_on_pattern(detector, 96, 32, true));
    shaped_output(detector, 11, 1, 3, 10);
    assert_false(run_on_pattern(detector, 96, 48, true));
    assert_null(net_output(detector, 0).values);
    assert_false(run_on_pattern(detector, 0, 32, true));
    assert_false(run_on_pattern(detector, 2080, 32, true));
    assert_false(run_on_pattern(recogniser, 224, 112, false));
    net_close(detector);
    net_close(recogniser);
}

static void networks_share_an_arena_without_disturbing_each_other(void **state)
{
    (void)state;
    struct net *detector = open_network(NET_DETECTOR), *photo = open_network(NET_PHOTO_FAR);
    assert_true(run_on_pattern(photo, 80, 80, true));
    double before = sum_of(net_output(photo, 0));
    assert_true(run_on_pattern(detector, 640, 480, true));
    assert_null(net_output(photo, 0).values);
    assert_true(run_on_pattern(photo, 80, 80, true));
    net_close(detector);
    assert_near(sum_of(shaped_output(photo, 0, 1, 1, 3)), before, 0);
    net_close(photo);
}

static void *sum_ten_runs(void *sum)
{
    struct net *net = net_open(build_folder(), NET_PHOTO_FAR, &(struct error){0});
    for (int run = 0; net && run < 10 && run_on_pattern(net, 80, 80, true); run++)
        *(double *)sum += sum_of(net_output(net, 0));
    net_close(net);
    return NULL;
}

static void threads_run_networks_of_their_own_at_once(void **state)
{
    (void)state;
    need_networks();
    double alone = 0, sums[3] = {0};
    sum_ten_runs(&alone);
    assert_true(alone != 0);
    pthread_t threads[COUNT_OF(sums)];
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, sum_ten_runs, &sums[i]), 0);
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_near(sums[i], alone, 0);
    }
}

static void a_helper_thread_changes_no_output(void **state)
{
    (void)state;
    static const int sides[NETWORK_FILE_COUNT] = {160, 112, 80, 80};
    double alone[NETWORK_FILE_COUNT];
    for (size_t run = 0; run < 10 * (size_t)NETWORK_FILE_COUNT; run++) {
        size_t i = run % NETWORK_FILE_COUNT;
        if (run == NETWORK_FILE_COUNT)
            helper_start();
        struct net *net = open_network(network_file_names[i]);
        assert_true(run_on_pattern(net, sides[i], sides[i], false));
        double sum = 0;
        for (size_t output = 0; net_output(net, output).values; output++)
            sum += sum_of(net_output(net, output));
        if (run == i)
            alone[i] = sum;
        assert_near(sum, alone[i], 0);
        net_close(net);
    }
}

#ifndef __SANITIZE_ADDRESS__ /* which cannot work under a limit on address space */
/* The exit status of a child that may map `room` more bytes, and loads and runs the recogniser. */
static int status_with_room(size_t room)
{
    pid_t child = fork();
    if (child == 0) {
        char pages[32] = "";
        if (!freopen(scratch("said"), "w", stderr) || !freopen("/proc/self/statm", "r", stdin) ||
            !fgets(pages, sizeof pages, stdin))
            _exit(1);
        rlim_t most = strtoul(pages, NULL, 10) * (size_t)getpagesize() + room;
        setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
        setrlimit(RLIMIT_CPU, &(struct rlimit){5, 5});
        struct net *net = net_open(build_folder(), NET_RECOGNISER, &(struct error){0});
        _exit(net && run_on_pattern(net, 112, 112, false) ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void too_little_memory_is_named_at_whatever_step_it_runs_out(void **state)
{
    (void)state;
    need_networks();
    write_text(scratch("said"), "");
    size_t megabytes = 0, size;
    for (; status_with_room(megabytes << 20) != 0; megabytes++) {
        char *said = file_load(scratch("said"), 1000, &size, &(struct error){0});
        assert_contains(said, "out of memory");
        free(said);
        assert_true(megabytes < 32);
    }
    assert_true(megabytes > 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef __SANITIZE_ADDRESS__
        /* First, before the heap has room left by other tests. */
        cmocka_unit_test(too_little_memory_is_named_at_whatever_step_it_runs_out),
#endif
        cmocka_unit_test(threads_run_networks_of_their_own_at_once),
        cmocka_unit_test(the_detector_matches_its_reference),
        cmocka_unit_test(the_modules_add_up_to_the_reference_embedding),
        cmocka_unit_test(the_photo_checks_match_their_references),
        cmocka_unit_test(a_size_that_does_not_suit_is_refused_and_leaves_no_output),
        cmocka_unit_test(networks_share_an_arena_without_disturbing_each_other),
        cmocka_unit_test(a_helper_thread_changes_no_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
