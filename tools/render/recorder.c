#include "tools/render/recorder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

enum { GRAINS = 1024 };

static const float dim_gain = 0.33F, dim_noise = 5, tint[3] = {1.25F, 1, 0.65F};

static void spoil(struct recorder *recorder, struct image *frame)
{
    float grains[GRAINS], gains[3];
    for (int i = 0; i < GRAINS; i++)
        grains[i] =
            (recorder->dim ? dim_noise : recorder->noise) * random_normal(&recorder->random);
    for (int c = 0; c < 3; c++)
        gains[c] = (recorder->dim ? dim_gain : 1) * (recorder->tinted ? tint[c] : 1);
    for (uint8_t *pixel = frame->pixels, *end = pixel + image_size(frame); pixel < end;) {
        float grain = grains[random_next(&recorder->random) % GRAINS];
        for (int c = 0; c < frame->channels; c++, pixel++)
            *pixel = image_level(gains[frame->channels == 1 ? 1 : c] * (float)*pixel + grain);
    }
}

static void save(struct recorder *recorder, const struct image *frame)
{
    bool grey = frame->channels == 1;
    char *path = formatted("%s/%04d.%s", recorder->folder, ++recorder->count, grey ? "pgm" : "ppm");
    FILE *file = fopen(path, "we");
    bool saved =
        file && fprintf(file, "P%d\n%d %d\n255\n", grey ? 5 : 6, frame->width, frame->height) > 0 &&
        fwrite(frame->pixels, image_size(frame), 1, file) == 1;
    if (!file || fclose(file) != 0 || !saved) {
        error_set(&recorder->error, "%s: %s", path, strerror(errno));
        recorder->failed = true;
    }
    free(path);
}

void recorder_add(struct recorder *recorder, struct image frame)
{
    if (recorder->grey)
        image_replace(&frame, image_convert(&frame, 1));
    if (recorder->turns)
        image_replace(&frame, image_turn(&frame, recorder->turns));
    if (recorder->dim || recorder->tinted || recorder->noise > 0)
        spoil(recorder, &frame);
    save(recorder, &frame);
    if (recorder->strobe) {
        memset(frame.pixels, 0, image_size(&frame));
        save(recorder, &frame);
    }
    image_free(&frame);
}
