#include "vision/face/photo.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "vision/face/crop.h"
#include "vision/net/net.h"

enum { CROP_SIDE = 80, LOGIT_PRINT = 0, LOGIT_LIVE, LOGIT_SCREEN, LOGIT_COUNT };

/* The score when a network gives no answer: far below any threshold. */
static const float no_answer = -100;

static const struct {
    const char *file;
    float reach; /* the crop's size, in faces */
} judges[] = {{NET_PHOTO_NEAR, 2.7F}, {NET_PHOTO_FAR, 4.0F}};

struct photo_check {
    struct net *nets[COUNT_OF(judges)];
};

bool photo_check_is_present(const char *networks)
{
    bool present = true;
    for (size_t i = 0; i < COUNT_OF(judges); i++) {
        char *path = formatted("%s/%s", networks, judges[i].file);
        present = present && access(path, F_OK) == 0;
        free(path);
    }
    return present;
}

struct photo_check *photo_check_open(const char *networks, struct error *error)
{
    struct photo_check *check = allocate(1, sizeof *check);
    for (size_t i = 0; i < COUNT_OF(judges); i++) {
        check->nets[i] = net_open(networks, judges[i].file, error);
        if (!check->nets[i]) {
            photo_check_close(check);
            return NULL;
        }
    }
    return check;
}

void photo_check_close(struct photo_check *check)
{
    for (size_t i = 0; check && i < COUNT_OF(judges) && check->nets[i]; i++)
        net_close(check->nets[i]);
    free(check);
}

void photo_check_warm(struct photo_check *check)
{
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        net_warm(check->nets[i]);
}

/* As the networks were trained: shrunk and shifted to lie inside the frame, and sampled without
 * averaging, which would wipe out the texture that marks a live face. */
static struct image surroundings(const struct image *frame, struct box box, float reach)
{
    float right = (float)(frame->width - 1), bottom = (float)(frame->height - 1);
    reach = fminf(reach, fminf(right / box.width, bottom / box.height));
    float width = reach * box.width, height = reach * box.height;
    float left = fmaxf(0, fminf(box.x + (box.width - width) / 2, right - width));
    float top = fmaxf(0, fminf(box.y + (box.height - height) / 2, bottom - height));
    float step_x = (width + 1) / CROP_SIDE, step_y = (height + 1) / CROP_SIDE;
    struct affine source = {step_x, 0, left + (step_x - 1) / 2, 0, step_y, top + (step_y - 1) / 2};
    return crop_as_rgb(image_warp(frame, CROP_SIDE, CROP_SIDE, source, IMAGE_REPEAT_EDGE));
}

static float live_odds(struct net *net, const struct image *crop)
{
    if (!net_run(net, crop->pixels, crop->width, crop->height))
        return no_answer;
    struct tensor logits = net_output(net, 0);
    if (logits.height * logits.width * logits.channels != LOGIT_COUNT)
        return no_answer;
    float print = logits.values[LOGIT_PRINT], screen = logits.values[LOGIT_SCREEN];
    return logits.values[LOGIT_LIVE] - fmaxf(print, screen) - log1pf(expf(-fabsf(print - screen)));
}

float photo_check_score(struct photo_check *check, const struct image *frame, struct box box)
{
    float sum = 0;
    size_t count = COUNT_OF(judges);
    for (size_t i = 0; i < count; i++) {
        struct image crop = surroundings(frame, box, judges[i].reach);
        sum += live_odds(check->nets[i], &crop);
        image_free(&crop);
    }
    return sum / (float)count;
}
