/* The parts of `make bench` that need the library. Times are printed as pairs: name, seconds.
 *   probe recogniser NETWORKS RUNS    loading with the first run; the best run
 *   probe frame NETWORKS PHOTO...     the mean over the photos of each stage's best time
 *   probe still NETWORKS PHOTO...     the same, for a face that has not moved
 *   probe populate MODELS UID COUNT   copies that user's model to COUNT made-up users */
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/random.h"
#include "common/wire/wire.h"
#include "core/match.h"
#include "enrolld/store.h"
#include "vision/face/face.h"
#include "vision/image/codec.h"
#include "vision/net/net.h"

enum { SIDE = 112, REPEATS = 10, FIRST_MADE_UP_UID = 3000000 };

static struct error error;

static void need(bool done)
{
    if (!done)
        errx(1, "%s", error.text);
}

static void time_recogniser(const char *networks, long runs)
{
    static uint8_t picture[SIDE * SIDE * 3];
    struct random random = {1};
    for (size_t i = 0; i < sizeof picture; i++)
        picture[i] = (uint8_t)random_next(&random);
    double start = clock_now(), cold = 0, warm = INFINITY;
    struct net *net = net_open(networks, NET_RECOGNISER, &error);
    need(net);
    for (long run = 0; run < runs; run++) {
        net_run(net, picture, SIDE, SIDE);
        double now = clock_now();
        cold = run == 0 ? now - start : cold;
        warm = fmin(warm, now - start);
        start = now;
    }
    printf("cold %g warm %g\n", cold, warm);
    net_close(net);
}

static void time_frame(struct face_finder *finder, const char *photo, bool still,
                       double best[FRAME_STAGES])
{
    static struct sighting sighting;
    static struct look look = {.sample_count = LOOK_SAMPLES_MAX};
    struct scorer *scorer = NULL;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        struct image frame;
        double seconds[FRAME_STAGES], start = clock_now();
        need(image_load(photo, IMAGE_FRAME_SIDE, &frame, &error));
        seconds[0] = clock_now() - start;
        face_see(finder, &frame,
                 (struct face_options){
                     .turns = FACE_TURNS_AUTO, .photo = true, .video = still && repeat > 0},
                 &sighting);
        image_free(&frame);
        need(sighting.sight == SIGHT_USABLE || FAIL(&error, "%s has no usable face", photo));
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            seconds[1 + stage] = face_stage_seconds(finder)[stage];

        for (int i = 0; !scorer && i < LOOK_SAMPLES_MAX; i++)
            memcpy(look.samples[i], sighting.values, sizeof sighting.values);
        scorer = scorer ? scorer : scorer_new(&look);
        struct probe probe;
        start = clock_now();
        probe_from_sighting(&probe, &sighting);
        scorer_score(scorer, &probe);
        seconds[FRAME_STAGES - 1] = clock_now() - start;
        for (int stage = 0; stage < FRAME_STAGES; stage++)
            best[stage] = repeat ? fmin(best[stage], seconds[stage]) : seconds[stage];
    }
    scorer_free(scorer);
}

static void time_frames(const char *networks, bool still, int count, char **photos)
{
    struct face_finder *finder = face_open(MATCHER_NETWORK, networks, true, &error);
    need(finder);
    double best[FRAME_STAGES], mean[FRAME_STAGES] = {0};
    for (int i = 0; i < count; i++) {
        time_frame(finder, photos[i], still, best);
        for (int stage = 0; stage < FRAME_STAGES; stage++)
            mean[stage] += best[stage] / count;
    }
    for (int stage = 0; stage < FRAME_STAGES; stage++)
        printf("%s %g\n", frame_stage_names[stage], mean[stage]);
    face_close(finder);
}

static void populate(const char *models, uid_t uid, long count)
{
    static struct model model;
    need(store_read_model(models, uid, &model, &error));
    for (long i = 0; i < count; i++) {
        model.uid = (uint32_t)(FIRST_MADE_UP_UID + i);
        snprintf(model.user, sizeof model.user, "user%ld", i);
        /* Not store_save_model(), which waits for the disk. */
        size_t size;
        void *bytes = model_encode(&model, &size);
        int fd = store_open(models, model.uid, "model", O_WRONLY | O_CREAT | O_TRUNC, &error);
        need(fd >= 0);
        need((write(fd, bytes, size) == (ssize_t)size && close(fd) == 0) || FAIL(&error, "%m"));
        free(bytes);
    }
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "recogniser") == 0)
        time_recogniser(argv[2], strtol(argv[3], NULL, 10));
    else if (argc > 3 && (strcmp(argv[1], "frame") == 0 || strcmp(argv[1], "still") == 0))
        time_frames(argv[2], strcmp(argv[1], "still") == 0, argc - 3, argv + 3);
    else if (argc == 5 && strcmp(argv[1], "populate") == 0)
        populate(argv[2], (uid_t)strtoul(argv[3], NULL, 10), strtol(argv[4], NULL, 10));
    else
        errx(2, "see the top of bench/probe.c");
    return 0;
}
