/* A login, `eval verify`, `identify` and the public interface judge a photo alike. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wmlrc.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "core/attempt.h"
#include "core/model.h"
#include "tests/support/login.h"
#include "tests/support/rig.h"
#include "tests/support/seeing.h"
#include "vision/image/codec.h"

enum { ENROLLED = 5, PROBES = 3 };

struct judgement {
    float score;
    bool accepted;
};

static const char *probe_path(int probe)
{
    return scratch("probe-%d.png", probe);
}

/* The owner bare, the owner masked, and a stranger. */
static void make_probes(void)
{
    char enrol[ENROLLED * 256] = "", probes[PROBES * 256] = "";
    for (int i = 0; i < PROBES; i++) {
        struct image image = load_covered(need_face("gt/s%02d/09.jpg", i < 2 ? 1 : 3),
                                          i == 1 ? COVER_MASK : COVER_BARE, 1);
        assert_true(image_save_png(probe_path(i), &image, &(struct error){0}));
        image_free(&image);
        sprintf(strchr(probes, '\0'), "owner\tprobe-%d.png\n", i);
    }
    for (int i = 1; i <= ENROLLED; i++) {
        assert_int_equal(symlink(need_face("gt/s01/%02d.jpg", i), scratch("%d.jpg", i)), 0);
        sprintf(strchr(enrol, '\0'), "owner\t%d.jpg\n", i);
    }
    write_text(scratch("enrol.tsv"), enrol);
    write_text(scratch("probes.tsv"), probes);
}

/* A refused cover is not scored, and gets 0. */
static struct judgement by_login(int probe)
{
    film_clear();
    for (int i = 0; i < ATTEMPT_RUN; i++)
        film_add(probe_path(probe));
    assert_int_equal(outcome_of(REQUEST_UNLOCK, me()), OUTCOME_DONE);
    struct judgement judgement = {.accepted = log_in(&(struct login){0}) == PAM_SUCCESS};
    assert_int_equal(wmlrc("test", "--json"), !judgement.accepted);
    const char *key = "\"score\": ", *score = strstr(strstr(said, "\"frames\""), key);
    judgement.score = score ? strtof(score + strlen(key), NULL) : 0;
    return judgement;
}

static void by_eval(struct judgement judgements[PROBES])
{
    assert_int_equal(wmlrc("eval", "verify", "--enrol", scratch("enrol.tsv"), "--probe",
                           scratch("probes.tsv"), "--scores", scratch("scores.tsv")),
                     0);
    size_t size;
    char *table = file_load(scratch("scores.tsv"), SIZE_MAX, &size, &(struct error){0});
    assert_non_null(table);
    for (int i = 0; i < PROBES; i++) {
        char *field = strstr(table, path_of("probe-%d.png", i));
        for (int column = 0; column < 4; column++)
            field = strchr(field, '\t') + 1;
        judgements[i].score = strtof(field, &field);
        judgements[i].accepted = field[1] == '1';
    }
    free(table);
}

static struct judgement by_library(struct wmlrc_matcher *matcher, int probe)
{
    struct wmlrc_score score = {0};
    struct wmlrc_model *model = wmlrc_model_load(my_model(), scratch("rig/wmlrc.conf"), NULL);
    struct wmlrc_face *face = wmlrc_face_from_photo(matcher, probe_path(probe), NULL);
    assert_true(model && face && wmlrc_model_check(model, face, &score, NULL));
    assert_string_equal(wmlrc_model_user(model), me());
    wmlrc_face_free(face);
    wmlrc_model_free(model);
    return (struct judgement){score.value, score.matches};
}

static void every_interface_gives_the_same_score_and_verdict(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        bool accepted[PROBES];
    } cases[] = {
        {"", {true, true, false}},
        {"mask = { allow = false; };", {true, false, false}},
        {"bare = { threshold = 0.99; };", {false, true, false}},
    };
    enrol_gt(me(), "s01");
    make_probes();
    struct wmlrc_matcher *matcher = wmlrc_matcher_open(WMLRC_NETWORK, build_folder(), NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig_configure(path_of("timeout = 30; %s", cases[i].settings), NULL);
        struct judgement eval[PROBES] = {0};
        by_eval(eval);
        for (int probe = 0; probe < PROBES; probe++) {
            bool expected = cases[i].accepted[probe];
            struct judgement login = by_login(probe), library = by_library(matcher, probe);
            assert_int_equal(login.accepted, expected);
            assert_int_equal(library.accepted, expected);
            assert_int_equal(eval[probe].accepted, expected);
            assert_int_equal(wmlrc("identify", probe_path(probe)), !expected);
            assert_float_equal(eval[probe].score, library.score, 1e-4F);
            if (i != 1 || probe != 1)
                assert_float_equal(login.score, library.score, 1e-4F);
        }
    }
    wmlrc_matcher_free(matcher);
}

static void the_library_loads_no_damaged_or_loose_model(void **state)
{
    (void)state;
    enrol_gt(me(), "s01");
    struct wmlrc_error error;
    const char *settings = scratch("rig/wmlrc.conf");
    assert_int_equal(chmod(my_model(), 0666), 0);
    assert_null(wmlrc_model_load(my_model(), settings, &error));
    assert_contains(error.text, "another user could change it");
    assert_int_equal(chmod(my_model(), 0600) | truncate(my_model(), 5000), 0);
    assert_null(wmlrc_model_load(my_model(), settings, &error));
    assert_contains(error.text, "damaged");
    assert_null(wmlrc_model_load(scratch("absent"), settings, &error));
    assert_contains(error.text, "No such file");
}

/* No vector of a face may be committed, so a new model of one look is cut down to that format. */
static void a_model_of_the_first_format_logs_its_owner_in(void **state)
{
    (void)state;
    enum { FORMAT_AT = 8, ADDITIONS_AT = 276 + 252, ADDITIONS = 20, CHECKSUM = 8 };
    enrol_gt(me(), "s01");
    size_t size;
    uint8_t *bytes = file_load(my_model(), MODEL_BYTES_MAX, &size, &(struct error){0});
    assert_non_null(bytes);
    size -= ADDITIONS;
    bytes[FORMAT_AT] = 1;
    memmove(bytes + ADDITIONS_AT, bytes + ADDITIONS_AT + ADDITIONS, size - ADDITIONS_AT);
    uint64_t checksum = XXH3_64bits(bytes, size - CHECKSUM);
    memcpy(bytes + size - CHECKSUM, &checksum, CHECKSUM);
    write_file(my_model(), bytes, size);
    free(bytes);
    assert_int_equal(unlink(scratch("rig/models/%u.owner", getuid())), 0);

    film_gt("s01", 6, 5);
    assert_int_equal(log_in(&(struct login){0}), PAM_SUCCESS);
    film_gt("s03", 6, 5);
    assert_int_equal(log_in(&(struct login){0}), PAM_AUTH_ERR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_interface_gives_the_same_score_and_verdict),
        rig_test(the_library_loads_no_damaged_or_loose_model),
        rig_test(a_model_of_the_first_format_logs_its_owner_in),
    };
    return cmocka_run_group_tests(tests, NULL, stop_seeing);
}
