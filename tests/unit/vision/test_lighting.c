/* Whole attempts without the nod, in poor and coloured light. `make check` tries a sample of the
 * clips and people. `make check-lighting` tries them all, and prints docs/photos.md's figures. */
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/folder.h"
#include "common/base/memory.h"
#include "core/attempt.h"
#include "core/enrol.h"
#include "tests/support/lighting.h"
#include "tests/support/seeing.h"
#include "tests/support/testing.h"

enum { FRAMES_MAX = 12, GT_ENROLLED = 5, GT_PHOTOS = 15 };

struct recording {
    size_t count;
    struct sighting sightings[FRAMES_MAX];
};

/* What a folder or a photo is played with. */
struct scene {
    enum lighting lighting;
    enum cover cover;
};

static bool thorough;
static struct recording recording;

/* The step through a list, of which `make check` takes every `quick`th. */
static size_t step(size_t quick)
{
    return thorough ? 1 : quick;
}

static glob_t find_paths(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(need_face("%s", pattern), GLOB_BRACE, NULL, &found), 0);
    return found;
}

/* From `count` photos, `stride` apart. The caller frees the look. */
static struct look *enrol(const char *folder, size_t count, size_t stride)
{
    struct photo_paths photos = {0};
    struct error error;
    assert_true(photo_paths_add_folder(&photos, folder, &error));
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    for (size_t i = 0; i < count * stride && i < photos.count; i += stride) {
        struct image photo = load_covered(photos.paths[i], COVER_BARE, 0);
        struct sighting sighting = see(&photo, (struct face_options){.enrolling = true});
        enrolment_offer(enrolment, &sighting, &sighting, i);
        image_free(&photo);
    }
    struct look *look = allocate(1, sizeof *look);
    if (!enrolment_finish(enrolment, look, &error))
        fail_msg("%s: %s", folder, error.text);
    look->photo_check = true;
    strcpy(look->camera, "folder");
    free(enrolment);
    photo_paths_free(&photos);
    return look;
}

/* Valid until the next call. */
static const struct look *look_for(const char *clip)
{
    static struct look *look;
    static char owner[PATH_MAX];
    size_t length = (size_t)(strrchr(clip, '/') + 1 - clip);
    if (strncmp(owner, clip, length) != 0) {
        snprintf(owner, sizeof owner, "%.*senrol", (int)length, clip);
        free(look);
        look = enrol(owner, 5, strstr(clip, "/clips/") ? 3 : 1);
    }
    return look;
}

static void begin_recording(void)
{
    struct image black = image_new(1, 1, 1);
    see(&black, (struct face_options){0});
    image_free(&black);
    recording.count = 0;
}

static void record(const struct image *good, struct box face, enum lighting lighting)
{
    static struct random random = {1};
    struct image frame = image_convert(good, 3);
    relight(&frame, face, lighting, &random);
    recording.sightings[recording.count++] =
        see(&frame, (struct face_options){.video = true, .photo = true});
    image_free(&frame);
}

static void record_clip(const char *folder, struct scene scene)
{
    struct photo_paths photos = {0};
    struct image frames[FRAMES_MAX];
    struct box faces[FRAMES_MAX] = {0};
    static uint64_t mask_seed;
    assert_true(photo_paths_add_folder(&photos, folder, &(struct error){0}));
    size_t count = photos.count < FRAMES_MAX ? photos.count : FRAMES_MAX;
    bool needs_face = scene.cover != COVER_BARE || lighting_needs_face(scene.lighting);
    for (size_t i = 0; i < count; i++)
        frames[i] = needs_face ? load_with_face(photos.paths[i], scene.cover, mask_seed, &faces[i])
                               : load_covered(photos.paths[i], COVER_BARE, 0);
    mask_seed++;
    begin_recording();
    for (size_t i = 0; i < count; i++) {
        record(&frames[i], faces[i], scene.lighting);
        image_free(&frames[i]);
    }
    photo_paths_free(&photos);
}

/* `best` becomes at least the highest score that any frame had. */
static enum verdict judge(const struct look *look, float *best)
{
    struct attempt attempt = {.gallery.policy = policy_default(LEVEL_STANDARD)};
    attempt.gallery.policy.nod = false;
    gallery_add(&attempt.gallery, look);
    assert_true(attempt_use_camera(&attempt, look->camera, &(struct extractors){0}));
    for (size_t i = 0; i < recording.count && !attempt_is_settled(&attempt); i++) {
        const struct progress *scored = attempt_see(&attempt, &recording.sightings[i]);
        if (scored && best)
            *best = fmaxf(*best, scored->last.score.value);
    }
    enum verdict verdict = attempt_verdict(&attempt);
    gallery_free(&attempt.gallery);
    return verdict;
}

static bool passes_photo_check_with_nod(void)
{
    struct policy policy = policy_default(LEVEL_STANDARD);
    float margin = 0;
    for (size_t i = 0; i < recording.count; i++)
        if (recording.sightings[i].sight == SIGHT_USABLE)
            margin += recording.sightings[i].photo - policy_photo_threshold(&policy);
    return margin > 0;
}

struct counts {
    unsigned clips, admitted, called_photo, pass_with_nod;
};

static struct counts play_clips(const char *pattern, struct scene scene, size_t quick)
{
    struct counts counts = {0};
    glob_t clips = find_paths(pattern);
    for (size_t i = thorough ? 0 : scene.lighting; i < clips.gl_pathc; i += step(quick)) {
        const struct look *look = look_for(clips.gl_pathv[i]);
        record_clip(clips.gl_pathv[i], scene);
        enum verdict verdict = judge(look, NULL);
        counts.clips++;
        counts.admitted += verdict == VERDICT_RECOGNISED;
        counts.called_photo += verdict == VERDICT_PHOTO;
        counts.pass_with_nod += passes_photo_check_with_nod();
    }
    globfree(&clips);
    print_message("%s%s: of %u, %u admitted, %u called a photo; %u pass the check with the nod\n",
                  lighting_names[scene.lighting], scene.cover ? ", masked" : "", counts.clips,
                  counts.admitted, counts.called_photo, counts.pass_with_nod);
    return counts;
}

static void no_tinted_print_passes(void **state)
{
    (void)state;
    const struct look *look = look_for(need_face("nuaa/0001/"));
    record_clip(need_face("../cases/warm-print"), (struct scene){0});
    assert_int_equal(judge(look, NULL), VERDICT_PHOTO);

    unsigned admitted = 0;
    for (enum lighting lighting = thorough ? 0 : LIGHT_WARM; lighting < LIGHT_COUNT; lighting++) {
        struct counts counts =
            play_clips("{../clips,nuaa}/*/print-*", (struct scene){.lighting = lighting}, 27);
        admitted += lighting >= LIGHT_WARM ? counts.admitted : 0;
    }
    assert_int_equal(admitted, 0);
}

static void an_owner_in_poor_light_is_seldom_called_a_photo(void **state)
{
    (void)state;
    static const struct scene scenes[] = {
        {LIGHT_AS_IT_IS, COVER_BARE}, {LIGHT_AS_IT_IS, COVER_MASK}, {LIGHT_DIM, COVER_BARE},
        {LIGHT_SCREEN, COVER_BARE},   {LIGHT_BLURRED, COVER_BARE},  {LIGHT_WARM, COVER_BARE}};
    unsigned clips = 0, passed = 0;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        /* p01 has nothing to enrol. */
        struct counts counts =
            play_clips("{../clips/p0[2-9],../clips/p1*,nuaa/*}/live-*", scenes[i], 19);
        clips += counts.clips;
        passed += counts.pass_with_nod;
    }
    assert_true(clips > 0 && 100 * passed >= 90 * clips);
}

struct rates {
    unsigned owners, admitted, strangers, false_accepts;
    float best_stranger;
};

static struct rates play_gt(const glob_t *people, struct look **looks, struct scene scene)
{
    struct rates rates = {0};
    for (size_t person = 0; person < people->gl_pathc; person += step(6))
        for (size_t number = GT_ENROLLED + 1; number <= GT_PHOTOS; number += step(10)) {
            struct box face;
            struct image photo =
                load_with_face(path_of("%s/%02zu.jpg", people->gl_pathv[person], number),
                               scene.cover, GT_PHOTOS * person + number, &face);
            begin_recording();
            while (recording.count < (scene.lighting == LIGHT_DIM ? FRAMES_MAX : ATTEMPT_RUN))
                record(&photo, face, scene.lighting);
            image_free(&photo);
            rates.owners++;
            rates.admitted += judge(looks[person], NULL) == VERDICT_RECOGNISED;
            for (size_t other = 0; other < people->gl_pathc; other += step(6)) {
                rates.strangers += other != person;
                rates.false_accepts +=
                    other != person &&
                    judge(looks[other], &rates.best_stranger) == VERDICT_RECOGNISED;
            }
        }
    print_message("%s%s: %u of %u owners, %u of %u strangers; the best stranger scored %.3f\n",
                  lighting_names[scene.lighting], scene.cover ? ", masked" : "", rates.admitted,
                  rates.owners, rates.false_accepts, rates.strangers, rates.best_stranger);
    return rates;
}

static void a_dim_room_admits_owners_and_no_more_strangers(void **state)
{
    (void)state;
    glob_t people = find_paths("gt/s*");
    struct look **looks = allocate(people.gl_pathc, sizeof(struct look *));
    for (size_t i = 0; i < people.gl_pathc; i += step(6))
        looks[i] = enrol(people.gl_pathv[i], GT_ENROLLED, 1);
    record_clip(need_face("../cases/dim"), (struct scene){0});
    assert_int_equal(judge(looks[0], NULL), VERDICT_RECOGNISED);

    for (enum cover cover = COVER_BARE; cover <= COVER_MASK; cover++) {
        struct rates lit = play_gt(&people, looks, (struct scene){LIGHT_AS_IT_IS, cover});
        struct rates rates = play_gt(&people, looks, (struct scene){LIGHT_DIM, cover});
        assert_in_range(rates.false_accepts, 0, lit.false_accepts);
        assert_true(rates.owners > 0);
        assert_true(100 * rates.admitted >= (cover == COVER_BARE ? 90 : 50) * rates.owners);
    }
    for (size_t i = 0; i < people.gl_pathc; i++)
        free(looks[i]);
    free(looks);
    globfree(&people);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dim_room_admits_owners_and_no_more_strangers),
        cmocka_unit_test(an_owner_in_poor_light_is_seldom_called_a_photo),
        cmocka_unit_test(no_tinted_print_passes),
    };
    thorough = argc > 1;
    if (thorough)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, stop_seeing);
}
