/* What enrolment lets through, and what the photo check does to honest photos, on real faces. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "core/enrol.h"
#include "core/gallery.h"
#include "eval/list.h"
#include "eval/paint.h"
#include "eval/proportion.h"
#include "tests/support/seeing.h"
#include "tests/support/testing.h"

enum { PEOPLE_MAX = 80, PHOTOS_MAX = 10 };

/* What is usable of one list. Of samples, only the flawless. */
struct album {
    size_t people, listed, kept;
    size_t counts[PEOPLE_MAX];
    struct sighting of[PEOPLE_MAX][PHOTOS_MAX];
};

/* Of each person's photos, the first `most`. */
static struct album *album_of(const char *name, struct face_options options, size_t most,
                              const struct faults *faults)
{
    struct list list;
    struct error error;
    struct random random = {1};
    size_t tried[PEOPLE_MAX] = {0};
    need_networks();
    if (!list_load(need_face("%s.tsv", name), &list, &error))
        fail_msg("%s", error.text);
    struct album *album = allocate(1, sizeof *album);
    album->people = list.people_count < PEOPLE_MAX ? list.people_count : PEOPLE_MAX;
    for (size_t i = 0; i < list.count; i++) {
        size_t person = list.photos[i].person_index;
        if (person >= PEOPLE_MAX || tried[person]++ >= most)
            continue;
        struct image photo = load_covered(list.photos[i].path, COVER_BARE, 0);
        if (faults)
            paint_faults(&photo, *faults, &random);
        struct sighting sighting = see(&photo, options);
        image_free(&photo);
        album->listed++;
        bool masked = strstr(name, "mask");
        if (options.enrolling ? !enrolment_objection(&sighting, masked)
                              : sighting.sight == SIGHT_USABLE) {
            album->of[person][album->counts[person]++] = sighting;
            album->kept++;
        }
    }
    list_free(&list);
    return album;
}

static struct album *gt_album;

static const struct album *gt_samples(void)
{
    struct face_options options = {.enrolling = true, .photo = true};
    if (!gt_album)
        gt_album = album_of("gt/enrol", options, PHOTOS_MAX, NULL);
    return gt_album;
}

static void honest_folders_pass(void **state)
{
    (void)state;
    const struct album *album = gt_samples();
    assert_true(100 * album->kept >= 98 * album->listed);
    for (size_t person = 0; person < album->people; person++) {
        bool stranger[PHOTOS_MAX];
        assert_in_range(album->counts[person], 3, PHOTOS_MAX);
        assert_int_equal(samples_find_strangers(album->of[person], album->counts[person], stranger),
                         0);
    }
}

static void any_two_people_are_told_apart_in_any_proportion(void **state)
{
    (void)state;
    const struct album *album = gt_samples();
    static struct sighting mixed[2 * PHOTOS_MAX];
    bool stranger[2 * PHOTOS_MAX];
    for (size_t one = 0; one < album->people; one++)
        for (size_t other = 0; other < album->people; other++) {
            size_t count = 0;
            for (; count < album->counts[one]; count++)
                mixed[count] = album->of[one][count];
            for (size_t i = 0; one != other && i < album->counts[other]; i++) {
                mixed[count++] = album->of[other][i];
                if (i % 2 == 0 && samples_find_strangers(mixed, count, stranger) == 0)
                    fail_msg("%zu photos of person %zu pass for person %zu", i + 1, other, one);
            }
        }
}

/* Tries every probe against each person's look of at most `size` samples. */
static void try_all(const struct album *samples, const struct album *probes, size_t size,
                    bool photo_check, struct proportion *owners, struct proportion *strangers)
{
    static struct look look;
    for (size_t owner = 0; owner < samples->people; owner++) {
        if (samples->counts[owner] < LOOK_SAMPLES_MIN)
            continue;
        samples_keep(samples->of[owner],
                     samples->counts[owner] < size ? samples->counts[owner] : size, &look);
        struct gallery gallery = {.policy = policy_default(LEVEL_STANDARD)};
        gallery_add(&gallery, &look);
        for (size_t person = 0; person < probes->people; person++)
            for (size_t i = 0; i < probes->counts[person]; i++) {
                struct probe probe;
                probe_from_sighting(&probe, &probes->of[person][i]);
                struct proportion *accepted = person == owner ? owners : strangers;
                accepted->trials++;
                accepted->hits += gallery_best(&gallery, &probe).matches &&
                                  (!photo_check || probes->of[person][i].photo >=
                                                       policy_photo_threshold(&(struct policy){0}));
            }
        gallery_free(&gallery);
    }
}

static void the_photo_check_lets_live_faces_in(void **state)
{
    (void)state;
    const struct album *samples = gt_samples();
    struct face_options options = {.photo = true};
    struct album *probes = album_of("gt/probe-bare", options, PHOTOS_MAX, NULL);
    struct proportion owners = {0}, strangers = {0};
    try_all(samples, probes, PHOTOS_MAX, true, &owners, &strangers);
    print_message("%zu of %zu photos log in\n", owners.hits, probes->listed);
    assert_true(100 * owners.hits >= 98 * probes->listed);
    free(probes);
}

/* The first two are about as bad as the gate allows. In the last, noise passes for detail, and
 * without the gate one stranger in some hundreds gets in. */
static void looks_that_barely_pass_still_refuse_strangers_as_poor(void **state)
{
    (void)state;
    static const struct faults faults[] = {
        {.blur = 1.3F}, {.dimming = 0.7F, .noise = 6}, {.blur = 2.9F, .noise = 20}};
    size_t trials = 0;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct face_options enrolling = {.enrolling = true}, probing = {0};
        struct album *samples = album_of("faces94/enrol", enrolling, 3, &faults[i]);
        struct album *probes = album_of("faces94/probe-bare", probing, 1, &faults[i]);
        struct proportion owners = {0}, strangers = {0};
        try_all(samples, probes, 1, false, &owners, &strangers);
        try_all(samples, probes, 3, false, &owners, &strangers);
        print_message("fault %zu: %zu of %zu samples pass, then %zu of %zu strangers\n", i,
                      samples->kept, samples->listed, strangers.hits, strangers.trials);
        assert_true(samples->kept < samples->listed);
        trials += strangers.trials;
        assert_int_equal(strangers.hits, 0);
        free(samples);
        free(probes);
    }
    assert_true(trials >= 3000);
}

static void real_masks_are_taken_as_samples_from_the_owner_alone(void **state)
{
    (void)state;
    static struct look look;
    struct face_options enrolling = {.enrolling = true};
    struct album *bare = album_of("mfr2/enrol", enrolling, PHOTOS_MAX, NULL);
    struct album *masked = album_of("mfr2/probe-mask", enrolling, PHOTOS_MAX, NULL);
    struct proportion owners = {0}, strangers = {0};
    for (size_t owner = 0; owner < bare->people; owner++) {
        samples_keep(bare->of[owner], bare->counts[owner], &look);
        for (size_t person = 0; look.sample_count > 0 && person < masked->people; person++)
            for (size_t i = 0; i < masked->counts[person]; i++) {
                struct proportion *taken = person == owner ? &owners : &strangers;
                taken->trials++;
                taken->hits += samples_is_own_masked(&look, &masked->of[person][i]);
            }
    }
    print_message("%zu of %zu are good, then %zu of %zu owners' are taken, and %zu of %zu others\n",
                  masked->kept, masked->listed, owners.hits, owners.trials, strangers.hits,
                  strangers.trials);
    assert_true(owners.trials >= 50 && proportion_value(owners) >= 0.85);
    assert_true(proportion_value(strangers) <= 0.005);
    free(bare);
    free(masked);
}

static int clean_up(void **state)
{
    free(gt_album);
    return stop_seeing(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_folders_pass),
        cmocka_unit_test(any_two_people_are_told_apart_in_any_proportion),
        cmocka_unit_test(the_photo_check_lets_live_faces_in),
        cmocka_unit_test(looks_that_barely_pass_still_refuse_strangers_as_poor),
        cmocka_unit_test(real_masks_are_taken_as_samples_from_the_owner_alone),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
