#include "tests/support/fake/scenes.h"

#include <stdlib.h>

#include "common/base/file.h"
#include "common/base/folder.h"
#include "common/base/random.h"
#include "core/model.h"
#include "tests/support/infrared.h"
#include "tests/support/rig.h"
#include "vision/image/codec.h"

enum { FIRST_SHOWN = 6, PHOTOS_SHOWN = 3 };

static struct image load(const char *path)
{
    struct image picture;
    assert_true(image_load(path, IMAGE_FULL_SIZE, &picture, &(struct error){0}));
    image_replace(&picture, image_convert(&picture, 3));
    return picture;
}

static void add_scene(struct webcam *webcam, struct image scene)
{
    assert_true(webcam->scene_count < WEBCAM_SCENES_MAX);
    webcam->scenes[webcam->scene_count++] = scene;
}

static void add_photo(struct webcam *webcam, struct image photo, enum lighting lighting)
{
    add_scene(webcam, lighting == IN_COLOUR ? image_convert(&photo, 3) : infrared_lit(&photo));
    if (lighting == STROBED_BY_DAY)
        add_scene(webcam, infrared_unlit(&photo, webcam->scene_count));
    image_free(&photo);
}

void show_person(struct webcam *webcam, const char *person, enum lighting lighting)
{
    webcam_clear_scenes(webcam);
    for (int i = FIRST_SHOWN; i < FIRST_SHOWN + PHOTOS_SHOWN; i++)
        add_photo(webcam, load_gt(person, i), lighting);
}

void show_clip(struct webcam *webcam, const char *folder, enum lighting lighting)
{
    webcam_clear_scenes(webcam);
    struct photo_paths frames = {0};
    assert_true(photo_paths_add_folder(&frames, folder, &(struct error){0}));
    for (size_t i = 0; i < frames.count; i++)
        add_photo(webcam, load(frames.paths[i]), lighting);
    photo_paths_free(&frames);
}

void show_picture(struct webcam *webcam, const char *path)
{
    webcam_clear_scenes(webcam);
    struct image picture = load(path);
    struct random random = {0};
    for (size_t i = 0; i < image_size(&picture); i++)
        picture.pixels[i] ^= (uint8_t)random_below(&random, 4);
    add_scene(webcam, picture);
}

void show_darkness(struct webcam *webcam)
{
    webcam_clear_scenes(webcam);
    add_scene(webcam, image_new(2, 2, 3));
}

const struct look *newest_look(void)
{
    static struct model model;
    size_t size;
    void *bytes = file_load(my_model(), MODEL_BYTES_MAX, &size, &(struct error){0});
    assert_true(bytes && model_decode(bytes, size, &model, &(struct error){0}));
    free(bytes);
    return &model.looks[model.look_count - 1];
}

void assert_attempt(enum outcome outcome, const char *reason)
{
    struct answer answer = request_finish(request_send(REQUEST_ATTEMPT, me()), NULL);
    assert_contains(answer.reason.text, reason);
    assert_int_equal(answer.outcome, outcome);
    await_processes(NULL, 1);
}

int enrol_on(const char *camera, const char *label)
{
    need_networks();
    int status = wmlrc("add", me(), "--label", label, "--from", need_face("gt/s01/01.jpg"),
                       need_face("gt/s01/02.jpg"), need_face("gt/s01/03.jpg"),
                       camera ? "--camera" : NULL, camera);
    await_processes(NULL, 1);
    return status;
}
