/* The service and its worker: how the real one is confined, and what a lying one achieves.
 * Started under the worker's name, this program is the liar. */
#include <errno.h>
#include <linux/capability.h>
#include <math.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/file.h"
#include "common/weights/files.h"
#include "common/wire/packet.h"
#include "core/model.h"
#include "enrolld/worker/protocol.h"
#include "tests/support/rig.h"

enum lie {
    NO_LIE, /* it replays an enrolled sample, so each lie is all that stands in the way */
    NAN_VALUE,
    INFINITE_PHOTO,
    HUGE_VALUE,
    WILD_COVER,
    WILD_MATCHER,
    WILD_PREVIEW,
    WILD_PICTURE,
    WILD_MODES,
    ENDLESS_TEXT,
    SHORT_REPORT,
    LONG_REPORT,
    OTHER_NETWORK,
    SILENCE,
    CRASH,
    LIE_COUNT
};

struct script {
    enum lie lie;
    struct look look;
};

static void tell_lies(const struct script *script)
{
    enum lie lie = script->lie;
    struct greeting greeting = {.ready = 1};
    greeting.modes.count = lie == WILD_MODES ? CAMERA_MODES_MAX + 1 : 0;
    memcpy(greeting.extractors.of[MATCHER_NETWORK], script->look.extractor,
           EXTRACTOR_SIZE - (lie == OTHER_NETWORK));
    static struct {
        struct report report;
        char extra[4];
    } packet;
    struct report *report = &packet.report;
    struct sighting *sighting = &report->sighting;
    memcpy(sighting->values, script->look.samples[0], sizeof sighting->values);
    sighting->sight = SIGHT_USABLE;
    sighting->share = 0.5F;
    report->picture = lie == WILD_PICTURE ? PICTURE_COUNT : PICTURE_BRIGHT;
    sighting->values[9] = lie == NAN_VALUE ? NAN : lie == HUGE_VALUE ? 1e30F : sighting->values[9];
    sighting->photo = lie == INFINITE_PHOTO ? INFINITY : 20;
    sighting->cover = lie == WILD_COVER ? COVER_COUNT : COVER_BARE;
    sighting->matcher = lie == WILD_MATCHER ? MATCHER_PIXELS : MATCHER_NETWORK;
    report->preview.width = lie == WILD_PREVIEW ? PREVIEW_WIDTH + 1 : 0;
    memset(report->error.text, lie == ENDLESS_TEXT ? 'x' : 0, sizeof report->error.text);

    double deadline = clock_now() + 30;
    struct order order;
    packet_send(WORKER_SOCKET, &greeting, sizeof greeting, NULL, deadline);
    while (packet_receive(WORKER_SOCKET, &order, sizeof order, NULL, deadline) && lie != CRASH)
        if (lie != SILENCE)
            packet_send(WORKER_SOCKET, &packet,
                        sizeof *report + (lie == LONG_REPORT) - (lie == SHORT_REPORT), NULL,
                        deadline);
}

static int act_as_worker(void)
{
    static struct setup setup;
    packet_receive(WORKER_SOCKET, &setup, sizeof setup, NULL, clock_now() + 30);
    size_t size;
    struct script *script =
        file_load(path_of("%s/script", setup.networks), sizeof *script, &size, &(struct error){0});
    if (script)
        tell_lies(script);
    free(script);
    return 3;
}

static void copy_file(const char *from, const char *to)
{
    size_t size;
    void *bytes = file_load(from, SIZE_MAX, &size, &(struct error){0});
    assert_true(bytes && file_replace(to, bytes, size, 0755, &(struct error){0}));
    free(bytes);
}

static void a_lying_worker_admits_nobody(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_gt("s03", 1, 3);
    static struct model model;
    static struct script script;
    size_t size;
    void *bytes = file_load(my_model(), MODEL_BYTES_MAX, &size, &(struct error){0});
    assert_true(bytes && model_decode(bytes, size, &model, &(struct error){0}));
    free(bytes);
    script.look = model.looks[0];
    copy_file(path_of("%s/enrolld", build_folder()), scratch("rig/enrolld"));
    copy_file(path_of("%s/libwmlrc-core.so", build_folder()), scratch("rig/libwmlrc-core.so"));
    copy_file("/proc/self/exe", scratch("rig/" WORKER_PROGRAM));
    rig_restart(scratch("rig/enrolld"));

    for (script.lie = NO_LIE; script.lie < LIE_COUNT; script.lie++) {
        rig_configure(script.lie == SILENCE ? "timeout = 2;" : "timeout = 30;", NULL);
        write_file(scratch("rig/script"), &script, sizeof script);
        enum outcome outcome = outcome_of(REQUEST_ATTEMPT, me());
        if (script.lie == SILENCE)
            assert_true(outcome == OUTCOME_NO_FACE || outcome == OUTCOME_NO_CAMERA);
        else
            assert_int_equal(outcome, script.lie == NO_LIE ? OUTCOME_RECOGNISED : OUTCOME_FAULT);
        await_processes(NULL, 1);
    }
    assert_contains(rig_log(), "the worker sent a message that makes no sense");
    assert_contains(rig_log(), "another network made the looks");
}

static const char *status_of(pid_t pid, const char *file)
{
    static char text[8192];
    int fd = file_open(path_of("/proc/%d/%s", pid, file));
    ssize_t got = read(fd, text, sizeof text - 1);
    close(fd);
    text[got > 0 ? got : 0] = '\0';
    return text;
}

static void the_real_worker_holds_nothing(void **state)
{
    (void)state;
    need_root();
    setenv("LIBV4L2_LOG_FILENAME", "/nowhere", 1);
    rig_restart(NULL);
    enrol_gt(me(), "s01");
    film_endless();
    await_processes(NULL, 1);
    int service = request_send(REQUEST_ATTEMPT, me());
    await_processes(WORKER_PROGRAM, 1);
    pid_t worker;
    assert_int_equal(rig_processes(WORKER_PROGRAM, &worker, 1), 1);
    for (int i = 0; i < 5000 && !strstr(status_of(worker, "limits"), "open files            32 ");
         i++)
        usleep(2000);
    for (int i = 0; i < 5000 && !strstr(status_of(worker, "status"), "Seccomp:\t2"); i++)
        usleep(2000);

    const char *status = status_of(worker, "status");
    assert_contains(status, "Seccomp:\t2");
    assert_contains(status, "NoNewPrivs:\t1");
    assert_contains(status, "CapPrm:\t0000000000000000");
    assert_null(strstr(status, "id:\t0\t0"));
    const char *environment = status_of(worker, "environ");
    assert_string_equal(environment, "");
    assert_in_range(descriptors_of(worker), 4, 6); /* /dev/null thrice, the socket, two photos */
    struct stat owner; /* a process that cannot be dumped has root's files in /proc */
    assert_true(stat(path_of("/proc/%d/mem", worker), &owner) == 0 && owner.st_uid == 0);

    close(service);
    await_processes(NULL, 1);
}

static void without_its_sandbox_the_worker_sees_nothing(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    film_gt("s01", 6, 5);
    /* From here on this process and its children are on a kernel without seccomp. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                     SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
    assert_int_equal(seccomp_load(filter), 0);
    seccomp_release(filter);
    rig_restart(NULL);
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, me()), OUTCOME_FAULT);
    assert_contains(rig_log(), "cannot seal its sandbox");
}

static void weights_that_only_root_can_open_are_used_and_checked(void **state)
{
    (void)state;
    need_root();
    enrol_gt(me(), "s01");
    film_gt("s01", 6, 5);
    assert_int_equal(mkdir(scratch("rig/private"), 0700), 0);
    for (int i = 0; i < NETWORK_FILE_COUNT; i++)
        copy_file(path_of("%s/%s", build_folder(), network_file_names[i]),
                  scratch("rig/private/%s", network_file_names[i]));
    rig_configure("networks = \"private\"; timeout = 30;", NULL);
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, me()), OUTCOME_RECOGNISED);

    write_text(scratch("rig/private/" NET_DETECTOR), "damaged");
    assert_int_equal(outcome_of(REQUEST_ATTEMPT, me()), OUTCOME_FAULT);
    assert_contains(rig_log(), NET_DETECTOR);
}

/* From here on no program that this process starts can change its uid. */
static void a_worker_that_cannot_give_up_root_reads_no_weights(void **state)
{
    (void)state;
    need_root();
    assert_int_equal(prctl(PR_CAPBSET_DROP, CAP_SETUID), 0);
    rig_restart(NULL);
    write_text(scratch("rig/" NET_DETECTOR), "damaged");
    write_text(scratch("rig/" NET_RECOGNISER), "damaged");
    rig_configure("networks = \".\"; timeout = 30;", NULL);
    assert_int_not_equal(wmlrc("add", me(), "--from", need_face("gt/s01/01.jpg")), 0);
    assert_contains(said, "cannot become uid");
}

int main(int argc, char **argv)
{
    if (argc > 0 && strstr(argv[0], WORKER_PROGRAM))
        return act_as_worker();
    const struct CMUnitTest tests[] = {
        rig_test(a_lying_worker_admits_nobody),
        rig_test(the_real_worker_holds_nothing),
        rig_test(weights_that_only_root_can_open_are_used_and_checked),
        rig_test(without_its_sandbox_the_worker_sees_nothing),
        rig_test(a_worker_that_cannot_give_up_root_reads_no_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
