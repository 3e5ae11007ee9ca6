#include "tests/support/fake/sensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/deadline.h"
#include "common/base/random.h"

static enum webcam_output output_now(const struct webcam *webcam)
{
    size_t i = 0;
    while (webcam->modes[i].format != webcam->mode.format ||
           webcam->modes[i].width != webcam->mode.width)
        i++;
    return controls_give_light(&webcam->controls) ? webcam->outputs[i] : SENDS_BLACK;
}

/* The middle of the scene, at the mode's size. */
static struct image frame_scene(const struct image *scene, struct webcam_mode mode)
{
    float scale = (float)scene->height / (float)mode.height;
    float left = ((float)scene->width - scale * (float)mode.width) / 2;
    return image_warp(scene, (int)mode.width, (int)mode.height,
                      (struct affine){scale, 0, left, 0, scale, 0}, IMAGE_REPEAT_EDGE);
}

static struct bytes pack_output(const struct webcam *webcam, enum webcam_output output,
                                size_t scene)
{
    struct image picture = output == SENDS_SCENES
                               ? frame_scene(&webcam->scenes[scene], webcam->mode)
                               : image_new((int)webcam->mode.width, (int)webcam->mode.height, 3);
    struct bytes frame = webcam_pack(webcam, &picture);
    image_free(&picture);
    if (output == SENDS_ZEROS)
        memset(frame.data, 0, frame.size);
    struct random random = {scene};
    for (size_t i = 0; output == SENDS_SNOW && i < frame.size; i++)
        frame.data[i] = (uint8_t)random_next(&random);
    return frame;
}

double sensor_catch_up(struct webcam *webcam)
{
    enum webcam_output output = output_now(webcam);
    double rate = webcam->mode.frames_per_second, due = (clock_now() - webcam->started_at) * rate;
    if (webcam->drops_none)
        due = fmin(due, webcam->frames_shot + webcam->found_empty);
    for (; webcam->frames_shot < (unsigned)due; webcam->frames_shot++) {
        size_t scene = output == SENDS_SCENES ? webcam->frames_shot % webcam->scene_count : 0;
        if (output == SENDS_NOTHING || webcam->filled == webcam->queued)
            continue;
        if (!webcam->packed[scene].data)
            webcam->packed[scene] = pack_output(webcam, output, scene);
        webcam_send(webcam, webcam->packed[scene], 0);
    }
    return (webcam->frames_shot + 1 - due) / rate;
}

void sensor_reset(struct webcam *webcam)
{
    for (size_t i = 0; i < WEBCAM_SCENES_MAX; i++) {
        free(webcam->packed[i].data);
        webcam->packed[i].data = NULL;
    }
    webcam->frames_shot = 0;
    webcam->started_at = clock_now();
}
