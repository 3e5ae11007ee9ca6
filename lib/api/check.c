/* The public interface: looks and models, and faces checked against them. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/api.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/settings/settings.h"
#include "common/settings/trust.h"
#include "core/enrol.h"
#include "core/gallery.h"
#include "core/model.h"

#define SAME(public, private) _Static_assert((int)(public) == (int)(private), "the ABI is fixed")
SAME(WMLRC_NETWORK, MATCHER_NETWORK);
SAME(WMLRC_PIXELS, MATCHER_PIXELS);
SAME(WMLRC_STANDARD, LEVEL_STANDARD);
SAME(WMLRC_STRICT, LEVEL_STRICT);
SAME(WMLRC_BARE, COVER_BARE);
SAME(WMLRC_MASK, COVER_MASK);
SAME(WMLRC_SUNGLASSES, COVER_SUNGLASSES);
SAME(WMLRC_FACES_MIN, LOOK_SAMPLES_MIN);
SAME(WMLRC_FACES_MAX, CANDIDATES_MAX);

struct wmlrc_look {
    struct look look;
    struct gallery gallery; /* of that look */
};

struct wmlrc_model {
    struct model model;
    struct settings settings;
};

static bool enrol(struct wmlrc_face *const *faces, size_t count, struct look *look,
                  struct error *error)
{
    if (count > CANDIDATES_MAX)
        return FAIL(error, "a look takes at most %d faces, not %zu", CANDIDATES_MAX, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0)
            memcpy(look->extractor, faces[0]->extractor, EXTRACTOR_SIZE);
        if (!look_is_from(look, faces[i]->extractor))
            return FAIL(error, "the faces come from different methods or networks");
    }
    struct enrolment *enrolment = allocate(1, sizeof *enrolment);
    enrolment->source = ENROL_FROM_PHOTOS;
    for (size_t i = 0; i < count; i++)
        enrolment_offer(enrolment, &faces[i]->as_sample, &faces[i]->as_sample, i);
    bool enrolled = enrolment_finish(enrolment, look, error);
    free(enrolment);
    return enrolled;
}

struct wmlrc_look *wmlrc_look_enrol(struct wmlrc_face *const *faces, size_t count,
                                    struct wmlrc_error *error)
{
    struct error cause;
    struct wmlrc_look *look = allocate(1, sizeof *look);
    if (!enrol(faces, count, &look->look, &cause)) {
        free(look);
        return api_fail(&cause, error);
    }
    gallery_add(&look->gallery, &look->look);
    return look;
}

void wmlrc_look_free(struct wmlrc_look *look)
{
    if (look)
        gallery_free(&look->gallery);
    free(look);
}

static struct wmlrc_score score_against(struct gallery *gallery, const struct wmlrc_face *face)
{
    struct probe probe;
    probe_from_sighting(&probe, &face->as_probe);
    struct comparison best = gallery_best(gallery, &probe);
    return (struct wmlrc_score){.matches = best.matches,
                                .value = best.score.value,
                                .threshold = best.threshold,
                                .cover = (enum wmlrc_cover)probe.cover};
}

bool wmlrc_look_score(struct wmlrc_look *look, const struct wmlrc_face *face,
                      enum wmlrc_security security, struct wmlrc_score *score,
                      struct wmlrc_error *error)
{
    *score = (struct wmlrc_score){0};
    if ((unsigned)security >= LEVEL_COUNT)
        return api_fail(&(struct error){"the security is WMLRC_STANDARD or WMLRC_STRICT"}, error);
    if (!look_is_from(&look->look, face->extractor))
        return api_fail(&(struct error){"the look comes from another method or network"}, error);
    look->gallery.policy = policy_default((enum level)security);
    *score = score_against(&look->gallery, face);
    return true;
}

static bool read_model(const char *path, struct model *model, struct error *error)
{
    int fd = file_open(path);
    if (fd < 0)
        return FAIL(error, "%s: %m", path);
    struct stat status;
    size_t size = 0;
    void *bytes = NULL;
    if (fstat(fd, &status) == 0 && is_trustworthy(&status))
        bytes = file_read(fd, MODEL_BYTES_MAX, &size, error);
    else
        error_set(error, "another user could change it");
    close(fd);
    bool valid = bytes && model_decode(bytes, size, model, error);
    free(bytes);
    return valid || FAIL(error, "%s: %s", path, error->text);
}

struct wmlrc_model *wmlrc_model_load(const char *path, const char *settings,
                                     struct wmlrc_error *error)
{
    struct error cause;
    struct wmlrc_model *model = allocate(1, sizeof *model);
    if (settings_load(settings, &model->settings, &cause) &&
        read_model(path, &model->model, &cause))
        return model;
    free(model);
    return api_fail(&cause, error);
}

void wmlrc_model_free(struct wmlrc_model *model)
{
    free(model);
}

const char *wmlrc_model_user(const struct wmlrc_model *model)
{
    return model->model.user;
}

bool wmlrc_model_check(const struct wmlrc_model *model, const struct wmlrc_face *face,
                       struct wmlrc_score *score, struct wmlrc_error *error)
{
    struct gallery gallery = {.policy = model->settings.policy};
    for (uint32_t i = 0; i < model->model.look_count; i++)
        if (look_is_from(&model->model.looks[i], face->extractor))
            gallery_add(&gallery, &model->model.looks[i]);
    *score = (struct wmlrc_score){0};
    if (gallery.count == 0)
        return api_fail(&(struct error){"the looks come from another method or network"}, error);
    *score = score_against(&gallery, face);
    gallery_free(&gallery);
    return true;
}
